// Package earley follows a text under a context-free grammar, byte by byte, and finds the
// tokens that may come next.
//
// A mask asks about every token of a vocabulary, so the parser must try a great many
// continuations of one text, and go back after each. The grammar may be ambiguous or
// recursive on either side, and no byte may be taken that leads to a dead end.
//
// # Method
//
// It is Earley's algorithm on bytes. There is no lexer, so no way to read the text is
// dropped for being the shorter match, unless the grammar asks for that of a word. The rules are compiled to a program with
// calls, and what can never end is pruned from it, so every thread can be finished.
//
// Earley's items point back to offsets in the text. Here a thread points to a call, which
// holds only where its rule returns to, as a node of a graph-structured stack does. Calls
// are interned by that, and so is each set of threads. Two texts that can go on in the
// same ways thus tend to reach the very same set. A set remembers where each byte leads
// and which tokens it allows, so the parser turns into an automaton as far as it is used,
// and going back is copying a pointer. A tail call passes on its caller's return
// addresses, so right recursion goes round in a circle and costs nothing.
//
// A text that nests still comes to many new sets. So a mask is put together from what the
// threads of each call do by themselves, which is the same wherever the call stands.
//
// # Words
//
//   - A terminal is an instruction that reads: a byte, a pattern of package regex, a
//     submachine, or a token by name. Small repeats without recursion are folded into
//     patterns.
//   - A thread is one way to read the text so far: an instruction and a call.
//   - A call stands for all the callers that entered a rule at one point of the text, and
//     has a return address for each. Sharing it keeps ambiguity polynomial.
//   - A group is the rules that can start with each other, as left-recursive ones do. They
//     are entered together, in one call. Most groups have one rule.
//   - A set is the threads after some text, each waiting at a terminal. Its kernel is the
//     threads that read the last byte, from which the closure finds the rest.
//   - An overlap is an instruction being reached in one more way at the same point of the
//     text. The work that overlaps cause is a set's ambiguity, which is limited.
//   - What is pending of a call is the return addresses along the longest way out of it.
//   - A local set is the threads of one call, in a hole: a call that returns nowhere. Its
//     outcome is the tokens that it takes and its exits, the branches of the token trie at
//     which its rule ends. A place is the branches that a local set is to go down.
//   - A submachine is a machine of another kind, such as a JSON Schema's. An entry is the
//     threads of a set that wait at one, and an activation is one that is under way.
//   - A crossing is a branch of the token trie in which a submachine may start, and an
//     overrun is a token in which a submachine's text may end with bytes to spare.
//   - A word is a pattern that does not end where a letter or a digit would make it longer. Its
//     guard is those characters, which the terminals after it may not start with.
//   - A cover describes the subtrees of the token trie that a pattern surely reads all of.
//   - A pattern's budget is the most tokens that it may read. A program's budget is the
//     grammar's limits.
//
// # Example
//
// The grammar
//
//	item ::= "(" item ")" | [a-z]+
//
// compiles to this program. Rule 0 is the root, which Compile adds, and rule 1 is item.
// Each rule is written from its end, and [a-z]+ is folded into one terminal.
//
//	0  fail
//	1  accept
//	2  return from rule 0
//	3  call rule 1, then 2      rule 0 starts here
//	4  return from rule 1
//	5  pattern [a-z]+, then 4
//	6  byte ')', then 4
//	7  call rule 1, then 6
//	8  byte '(', then 7
//	9  split to 8 and 5         rule 1 starts here
//
// Write 8/A for a thread at instruction 8 in call A. At the start, rule 0 is entered with
// the return address 1. Its call of item is a tail call, so item gets the call A, which
// returns straight to 1. Item starts with the terminals 5 and 8, which makes the first
// set. The text "(ab)" goes on from there:
//
//	byte  kernel  set
//	              S0 = {5/A, 8/A}
//	(     7/A     S1 = {5/B, 8/B}
//	a     5/B     S2 = {5/B, 6/A}
//	b     5/B     S2
//	)     4/A     S3 = {}, complete
//
// Only 8/A takes "(". It goes on to 7, which enters item in a new call B that returns to
// 6/A. Only 5/B takes "a". Its pattern can read on, so the thread stays, and it also
// matches, so the closure follows it to 4 and returns to 6/A. After "b" the pattern's state
// is the same, and so is the kernel: S2 is its own successor, and another "b" would cost
// one load. The ")" takes 6/A to 4, from where A returns to 1 and accepts.
//
// Now take the mask after "(a", in S2, for a vocabulary of "(", ")", "a", "b)" and "b))".
// S2 has threads in two calls. The local set of 5/B runs down the trie of those tokens, and
// takes "a". Its rule can end after "b", so the branch ")" below that is an exit. B returns
// to 6/A, whose local set goes down that branch, takes "b)", and has an exit at the last ")" of
// "b))". A returns only to the end of the text, so that token is refused. The local set of
// 6/A itself takes ")". The three tokens are cached under S2, so the mask after "(ab" takes no
// work, and that after "((a" needs no new walk of [a-z]+. In a real vocabulary the cover of
// [a-z]+ would take each subtree of nothing but lower-case letters without going into it.
//
// # Files
//
// machine.go has the way in.
//
//   - Compiling: program.go has the instructions, and compile.go writes them. fold.go turns
//     repeats into patterns, prune.go removes what cannot end, and groups.go finds groups.
//   - Sets: set.go has threads, calls and sets. table.go interns them and scans a byte, and
//     closure.go completes and predicts. char.go feeds bytes to patterns, word.go keeps words
//     apart, and operators.go keeps ambiguous operators cheap.
//   - Following a text: state.go steps and goes back, submachine.go runs activations,
//     token.go and marked.go have named tokens, budget.go budgets of tokens, and limits.go bounds work and memory.
//   - Masks: fill.go puts one together, and gather.go finds a set's own part from the
//     outcomes of local.go. walk.go runs a local set down the trie.
//   - Completions and errors: finish.go writes a shortest completion along the paths of
//     shortest.go, and explain.go says what was expected.
//   - Captures: capture.go parses a complete text once more, to find what rules have matched.
//   - Containers: positions.go and queue.go.
package earley
