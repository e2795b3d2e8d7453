// Package streamsuite tests the check of packets against stream designs of several architectures. Each design in
// testdata is right as it stands, and wrong in one of many ways if the environment names a fault:
//
//	FAULT=winner_stays hwsim verify testdata/defaults.toml --dut testdata/mux.toml
//
// With default settings, every wrong version must fail for its own reason and every right one must pass.
// `go test -full` tries 10 seeds of each wrong version and 100 of each right one.
package streamsuite
