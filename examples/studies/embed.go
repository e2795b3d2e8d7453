// Package studies holds the scenarios that `hwsim reproduce` runs, in a folder for each study.
package studies

import "embed"

// Files is the built-in copy of those folders.
//
//go:embed */*
var Files embed.FS
