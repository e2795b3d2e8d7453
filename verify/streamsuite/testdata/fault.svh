// `FAULT(name) declares a bit that is set if the environment has FAULT=name. So one build of a
// design is the right version and every wrong one. The comment after each use gives the kinds of
// violation that the fault may be reported as, and then says what goes wrong.
`define FAULT(name) \
  logic name; \
  initial name = $c1("(getenv(\"FAULT\") && !strcmp(getenv(\"FAULT\"), \"", `"name`", "\"))");
