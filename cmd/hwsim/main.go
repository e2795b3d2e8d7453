// Command hwsim checks switch RTL against a cycle-accurate model, and simulates that model.
package main

import "hwsim/cmd/cli"

func main() { cli.Main() }
