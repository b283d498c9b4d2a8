// Package conformance measures how exactly the library enforces JSON Schema.
//
//	make conformance DATA=folder
//
// It has five parts:
//
//   - maskbench: each schema must compile, complete its valid instances, and
//     complete no invalid one.
//   - suite: the same for the JSON Schema Test Suite, counted by instance.
//   - walks: seeded random walks under the masks of each MaskBench schema. An
//     independent validator judges every text that completes.
//   - masks: at random steps of those schemas' instances, the mask must equal the
//     naive oracle's, under two kinds of vocabulary.
//   - finish: under 1,000 of those schemas, a model that never wants to stop must
//     give valid texts within tight token limits.
//
// It prints each miss and a table for each part. It fails if a target is missed,
// or if a count is worse than in counts.json and the run is the one that the
// counts are for. mk/conformance.mk lists the variables.
//
// The entry point is a test, because only tests may import the validator.
package conformance
