version: "2"
linters:
  default: standard
  enable: [misspell, unconvert, unparam, nilerr]
  exclusions:
    # Closing a file that was only read, and printing, are not checked.
    presets: [std-error-handling]
