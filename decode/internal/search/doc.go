// Package search finds and rates JSON scalars by a model's own probabilities.
//
// A mask keeps the best legal token, however little the model thought of it. Asked for a
// date in "25 June 2023", a model may begin with the day. The mask allows 25 as the start of
// a year, refuses the " June" that was to follow, and the result is 2562-06-25. Each token
// was the best legal one, but the whole is far less probable than 2023-06-25, which began
// with the second best. So nothing here is renormalised over the mask: what the grammar
// removes counts against the value.
//
//   - odds.go boils a row of logits down to the few numbers that the rest needs.
//   - scalar.go follows a value token by token, and rates one that was written.
//   - beam.go finds the most probable legal values.
//   - labels.go scores the values of an enum, each as a whole.
//   - assign.go shares out the passages of a source among the fields that claim them.
package search
