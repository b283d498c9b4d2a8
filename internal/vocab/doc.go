// Package vocab indexes a model's tokens, so that a machine can find all those that it
// would take without trying each.
//
// # The problem
//
// A mask has a bit for each of some 100,000 tokens, and one is needed for every token
// that a model writes. The plain way to make it is [Trie.Walk]: go down the trie of all
// tokens, step the machine along each edge, and skip a subtree when its byte is refused.
// That serves any machine, and is quick where few tokens fit. In a JSON string nearly all
// of them fit, so nothing is skipped and the walk takes milliseconds.
//
// # The method
//
// Much of what a token does to a JSON text does not depend on the schema. So [New]
// classifies the tokens once for each vocabulary, in a [StringTable] for use within a
// string and a [StructuralTrie] for use outside one. A machine that knows these tables is
// a [Filler]. It gathers a mask in a [Tokens] from three parts: ready-made masks, a list
// of further tokens, and a few tokens to recheck. This package supplies the tables, and
// package jsonmachine decides what to take from them.
//
// # Words
//
//   - A piece is the bytes of a token. A key is the bytes under which a trie holds a
//     token, which may be only the end of its piece.
//   - A plain token, read within a string, is valid there and does not end the string.
//   - A closer, read within a string, ends it. It has three parts: the content, which may
//     be empty, the closing quote, and the tail, which is whatever follows the quote.
//   - The usual spelling of a string is the one that [jsonvalue.AppendSpelled] writes.
//     Equal strings have the same one, whatever escapes they were written with.
//   - A text is a [schema.Text]: the lengths and the pattern that the rest of a string
//     must have.
//   - A base is a ready-made mask that goes into the result whole.
//   - To recheck a token is to feed it to the machine byte by byte. That verdict overrides
//     the bases and the list, so a shortcut may be wrong about a token if it has it rechecked.
//   - A slow path is a trie of the few tokens that a table is not made for. It is walked.
//   - A run is a class of characters that a pattern reads many of in a row, as [regex.Run]
//     describes. A subtree of the trie that lies within one is taken whole.
//   - An overrun is a token within which a JSON text ends and something else goes on.
//
// # An example
//
// Take a vocabulary of seven tokens, and follow token 3:
//
//	token  piece    within a string
//	0      abc      plain, 3 characters
//	1      "        closer without content, no tail
//	2      ",       closer without content, tail ,
//	3      abc",    closer with content abc, tail ,
//	4      x",      closer with content x, tail ,
//	5      abc"}    closer with content abc, tail }
//	6      abc"x    nothing: x cannot follow a string
//
// Outside a string, token 3 starts with a byte that JSON never has there, so New leaves it
// out of the StructuralTrie. For the StringTable, newStringTable goes through these steps:
//
//  1. scanString reads three characters and finds the quote at index 3. So the token is a
//     closer, with the content abc and a comma for a tail.
//  2. A comma may follow a string, so the token is kept. Token 6 is dropped here.
//  3. The token is short and its tail is simple, so it does not need the slow path.
//  4. It is filed by its tail, in ContentClosers and in Closers. There it shares the edge
//     for the comma with token 4, and in Closers with token 2 as well. One step of a
//     machine over a comma will judge them all.
//  5. It is filed by its content, in ByContent, where it shares the key abc" with token 5.
//     LongestContent becomes 3.
//  6. Its tail has no bracket, so it is among the Short of SplitAtBracket, while token 5 is
//     Beyond. Its tail cannot follow a key, so SplitAtValue leaves it out.
//
// Steps 4 and 5 turn "is this closer allowed?" into two questions that are each answered
// for many tokens at once. Can the string end with this content? For a string with room
// for two more characters, [StringTable.FittingClosers] returns token 4 alone; with room
// for three, tokens 3, 4 and 5. And can this tail follow the string? That is for the
// machine to say, and the account of package jsonmachine takes the example on from here.
//
// # Files
//
//   - lexicon.go builds the tables, and has [Lexicon.Fill], where every mask starts.
//   - string_table.go and structural_trie.go classify the tokens.
//   - pattern.go finds and caches the tokens that fit a text. It has pattern_walk.go run a
//     pattern down the trie, and picker.go gather whole subtrees. horizon.go corrects the
//     tokens of a pattern whose counts were relaxed.
//   - quotation.go finds the tokens that go on with a quotation, and quotation_spaces.go
//     those of them that start with whitespace.
//   - trie.go, set.go, cached_set.go and tokens.go are the containers.
//   - overrun.go serves grammars that have JSON as a part.
//   - spell.go finds the fewest tokens that spell given bytes.
package vocab
