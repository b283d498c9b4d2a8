// Package schema reads a JSON Schema and brings it into a form that a machine can follow
// from left to right without ever coming to a contradiction.
//
// # The problem
//
// A validator sees a whole value, and may refuse it at the very end. A mask has to refuse
// the first byte after which no valid value is left. Under the schema
//
//	{"allOf": [{"properties": {"a": {"type": "string"}}},
//	           {"properties": {"a": {"type": "number"}}}]}
//
// that is the quote that closes the key "a", although neither part objects to the key. So
// the logic (allOf, anyOf, oneOf, not, if) has to be worked out before the text arrives.
//
// # The method
//
// The logic is multiplied out into disjunctive normal form, for one level of the value at
// a time. There are four steps.
//
//  1. [Compile] reads each subschema into a node, and resolves the references.
//  2. The nodes that apply to one value are its [Conjunction].
//  3. Multiplying out a conjunction gives its disjuncts. They have no logic left at their
//     own level, but their members and items are nodes again, which make up the
//     conjunctions of the next level. Negation is pushed inward in the same way.
//  4. The disjuncts that nothing matches are dropped, and the rest are laid out in the
//     tables of a [Form], which is what a machine follows.
//
// Only the first step is taken for the whole schema at the start. The others are taken when
// a text first reaches a value, or when it matters whether the value can exist. So a large
// schema costs little more than reading it.
//
// Where multiplying out would give too many disjuncts, or a negation cannot be written as
// disjuncts, the node is left as a check that a plain validator makes at the closing
// bracket. That is still exact for complete texts, but it can lead a text into a dead end,
// which [Schema.MayDeadEnd] reports.
//
// # Words
//
//   - A node is one subschema, as it was written or as a negation has made it up. Its logic
//     is the keywords that apply other nodes to the same value, and its own disjuncts are
//     what the remaining keywords say.
//   - A conjunction is a set of nodes that one value must all match.
//   - A disjunct is one alternative of one JSON kind, such as the integers from 0 up.
//   - A rule is a disjunct's constraints on a string, an array or an object. The last two
//     kinds are the containers, and the others are the scalars.
//   - A violation of a disjunct is one way for a value of its kind not to be in it.
//   - A witness is a rule's demand for some member with a certain key and value.
//   - A check is a node that a container is validated against when it ends.
//   - A conjunction or a disjunct is satisfiable if some value matches it, checks aside, and
//     otherwise empty. A key is usable if its value is satisfiable.
//   - An object's known keys are those that the schema names, and the rest are its other
//     keys. A region is the other keys that match the same patternProperties.
//   - A quotation is a string that x-quote holds to the passages of a source.
//   - A set of strings is endless if it has more than will ever be counted.
//   - To close an object is to forbid the keys that the schema does not describe.
//   - To evaluate a member or an item is to apply a subschema to it, in the sense of
//     unevaluatedProperties and unevaluatedItems.
//   - A pass is one run of lazy building, under the schema's lock and a limit on its work.
//     To abort is to leave a pass, or reading, with an error. That is done by a panic,
//     which never leaves the package.
//
// # An example
//
//	{"type": "object", "allOf": [
//	  {"properties": {"level": {"anyOf": [
//	    {"type": "integer", "minimum": 0},
//	    {"enum": ["low", "high", "off"]}]}}},
//	  {"properties": {"level": {"not": {"enum": [0, "off"]}}}}]}
//
// Reading gives eight nodes with keywords. "Everything" stands for seven disjuncts without
// constraints: null, false, true, a number, a string, an array and an object.
//
//	node  own disjuncts                               logic
//	R     an object                                   all of P, Q
//	P     everything, but an object's "level" is A
//	Q     everything, but an object's "level" is B
//	A     everything                                  any of I, S
//	I     an integer ≥ 0
//	S     a string in {high, low, off}
//	B     everything                                  not X
//	X     a number in {0}; a string in {off}
//
// The conjunction of the whole text is {R}. Multiplying it out starts from R's one own
// disjunct, and intersects that with P's seven and then with Q's. Only objects survive, so
// one disjunct is left: an object with two rules, P's and Q's.
//
// To lay out that object, the package must know whether the key "level" is usable. One rule
// applies A to its value and the other B, so the value's conjunction is {A, B}. Multiplying
// that out starts from everything, and takes A first, since negations come last. Each
// branch of the anyOf gives one disjunct:
//
//	an integer ≥ 0
//	a string in {high, low, off}
//
// B then subtracts X's disjuncts from those of the same kind, by intersecting with each of
// their violations:
//
//	disjunct                      violation            intersection
//	an integer ≥ 0                a number < 0         empty, and dropped
//	an integer ≥ 0                a number > 0         an integer > 0
//	a string in {high, low, off}  a string but "off"   a string in {high, low}
//
// Two disjuncts are left. The first has a value, so {A, B} is satisfiable and the key is
// usable. The root's form has one [Object], whose one known key has {A, B} as its value.
// With that, Compile is done.
//
// When a text gets as far as {"level": the machine asks {A, B} for its form. The disjuncts
// are at hand, and only have to be laid out:
//
//	Numbers  the ways to write an integer > 0
//	Names    high" and low", sorted, so that they can be walked as a trie
//
// No anyOf or not is left for the machine to think about. After a quote it allows h and l,
// and refuses the o of "off" at once. Had B ruled out all three strings and all integers,
// {A, B} would be empty, and the machine would refuse the key instead.
//
// # Files
//
//	schema.go         Compile, and its options
//	node.go           nodes
//	conjunction.go    conjunctions, and their disjuncts
//	disjunct.go       disjuncts and rules
//	budget.go         passes, limits and aborting
//
// Reading:
//
//	read.go           documents to nodes; cycles
//	read_keywords.go  each keyword; read_values.go and read_enum.go read their values
//	resolve.go        references; dynamic.go has the dynamic ones, and uri.go their bases
//	draft.go          the drafts; package keyword says which has which keyword
//	format.go         formats, as patterns
//	error.go          errors with their places; explain.go finds that of an empty schema
//
// Multiplying out:
//
//	refine.go         the logic, keyword by keyword
//	intersect.go      "and" of two disjuncts
//	subtract.go       "and not"
//	discriminator.go  which branches of a oneOf can overlap
//	unevaluated.go    unevaluatedProperties and unevaluatedItems
//	closed.go         closing; within.go holds all strings to one pattern
//
// Laying out:
//
//	satisfiable.go    whether a conjunction has any value
//	form.go           forms, and their scalars
//	names.go          strings that are listed; text.go has the other strings
//	quote.go          quotations; escapes.go has the ways to spell a string
//	array.go          arrays
//	object.go         objects; otherkeys.go and otherkinds.go find their usable other keys
//	unquoted.go       strings and keys as patterns, for notations other than JSON
//	outline.go        forms without logic, for the engine of a server
//
// Checking:
//
//	check.go          running a container's checks
//	validate.go       the plain validator
//	key.go            equality of values
//	deadend.go        whether a schema has a dead end
//	review.go         warnings of probable slips, with package lint
package schema
