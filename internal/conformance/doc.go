// Package conformance measures how exactly the library enforces JSON Schema.
//
//	make conformance DATA=folder
//
// It has three parts:
//
//   - maskbench: each schema must compile, complete its valid instances, and
//     complete no invalid one.
//   - suite: the same for the JSON Schema Test Suite, counted by instance.
//   - walks: seeded random walks under the masks of each MaskBench schema. An
//     independent validator judges every text that completes.
//
// It prints each miss and a table for each part. It fails if a target is missed,
// or if a count is worse than in counts.json and the run is the one that the
// counts are for. mk/conformance.mk lists the variables.
//
// The entry point is a test, because only tests may import the validator.
package conformance
