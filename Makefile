.PHONY: verify tools build test test-all lint dist soak strength bench vectors profile clean

# Checks the RTL against the shipped vectors.
verify: tools build
	bin/hwsim verify --vectors vectors/

tools:
	@ci/install verify

build:
	go build -o bin/hwsim ./cmd/hwsim

# Lints, runs all but the longest tests, and checks the shipped vectors. Some examples are modules of their own.
test: lint build
	go test -count=1 -timeout 60m -tags '$(TAGS)' ./...
	for module in $(dir $(wildcard examples/*/go.mod)); do go -C $$module test -count=1 ./... || exit; done
	bin/hwsim verify --vectors vectors/

# Adds the longest tests: place and route, Slurm, a browser, mutants, proofs and long runs in the loop.
test-all:
	@ci/install test-all
	$(MAKE) test TAGS=long

lint:
	@ci/install test
	ci/lint

# Builds archives and Debian packages into dist/. Set PLATFORMS to pick some, and VERSION to name the release.
dist:
	@ci/install dist
	ci/dist $(PLATFORMS)

# Checks over 100 million cycles of fresh stimulus on random switches, and more on NICs and systems.
soak: tools
	go test -v -timeout 0 ./rtl -run Random -configurations 48 -port-cycles 12000000

# Measures what the shipped vectors reach and notice, runs the proofs, and tries many seeds on stream designs.
strength: build
	@ci/install strength
	bin/hwsim cover
	bin/hwsim mutate --prove
	bin/hwsim prove
	go test -timeout 0 ./verify/streamsuite -full

# Set BOOKSIM and COCOTB for the ratios to those peers, and TABLES to pick some.
bench: tools build
	go run -pgo=cmd/hwsim/default.pgo ./ci/bench bin/hwsim $(TABLES)

# Writes the shipped vectors anew from their scenarios, and the RTL's file lists.
vectors:
	go test ./rtl -run Lists -update
	go test ./cosim/regmap -run Manual -update
	go test ./vectors -update

# Renews the profile that guides the compiler.
profile:
	mkdir -p bin
	for package in experiment cosim cosim/board/soak verify/streamsuite; do \
	  go test ./$$package -trimpath -run '^$$' -bench . -cpu 1 -o bin/profiled -cpuprofile bin/cpu.prof && \
	  go tool pprof -proto bin/profiled bin/cpu.prof > bin/$${package##*/}.prof || exit; \
	done
	go tool pprof -proto bin/experiment.prof bin/cosim.prof bin/soak.prof bin/streamsuite.prof > cmd/hwsim/default.pgo

clean:
	rm -rf bin dist hwsim-out .tools
