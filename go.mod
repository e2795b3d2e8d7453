module hwsim

go 1.26.0

require (
	github.com/BurntSushi/toml v1.6.0
	github.com/agnivade/levenshtein v1.2.2
	golang.org/x/sys v0.50.0
	golang.org/x/text v0.44.0
)
