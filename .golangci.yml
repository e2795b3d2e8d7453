version: "2"
linters:
  default: standard
  enable: [misspell, unconvert, unparam, nilerr, depguard, revive, lll]
  settings:
    lll: {line-length: 120}
    revive:
      rules: [{name: package-comments}, {name: exported, arguments: [disable-stuttering-check]}]
    # Imports run one way: cmd -> verify, experiment -> cosim -> scenario -> hwmodel. internal lies below them all.
    depguard:
      rules:
        verify:
          files: ["${base-path}/verify/**", "!$test"]
          deny: [{pkg: hwsim/experiment}]
        experiment:
          files: ["${base-path}/experiment/**", "!$test"]
          deny: [{pkg: hwsim/verify}]
        cosim:
          files: ["${base-path}/cosim/**", "!$test"]
          deny: [{pkg: hwsim/verify}, {pkg: hwsim/experiment}]
        scenario:
          files: ["${base-path}/scenario/**", "!$test"]
          deny: [{pkg: hwsim/verify}, {pkg: hwsim/experiment}, {pkg: hwsim/cosim}]
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny: [{pkg: hwsim/verify}, {pkg: hwsim/experiment}, {pkg: hwsim/cosim}, {pkg: hwsim/scenario}, {pkg: hwsim/hwmodel}]
        hwmodel:
          files: ["${base-path}/hwmodel/**", "!$test"]
          list-mode: strict
          allow: [$gostd, hwsim/fault, hwsim/hwmodel, hwsim/internal/prefetch]
          deny: [{pkg: os, desc: the model does no I/O}, {pkg: net, desc: the model does no I/O}]
  exclusions:
    # Closing a file that was only read, and printing, are not checked.
    presets: [std-error-handling]
