// Package jsonmachine follows a JSON text under a compiled schema, byte by byte, and finds
// the tokens that may come next.
//
// # Following a text
//
// The text alone says how it nests, so there is one stack, with a frame for each open
// container. What the text leaves open is which of the schema's alternatives it will meet.
// The machine follows them all at once, as a Thompson NFA does: they read each byte
// together, those that cannot take it are dropped, and the byte is refused if none is left.
//
// An alternative is kept only while it can be finished, and so can the one that it serves
// in the frame below. That is why a text that is allowed so far can always be completed,
// apart from the checks that package schema defers until a container closes.
//
// Going back must be cheap, since a mask tries a byte and undoes it many times. So what
// changes is appended to arenas, and the few changes in place go through undo logs. A small
// struct of indexes, the snapshot, describes the whole state, and going back is copying one.
//
// # Words
//
//   - A conjunction ([schema.Conjunction]) is all that is asked of one value. Its form
//     ([schema.Form]) lists its alternatives by kind: objects, arrays, strings and so on.
//   - A thread is one alternative of an open object or array, with its progress, such as
//     the required keys that are still missing. It has nothing to do with goroutines.
//   - A cursor is one alternative of the string, number or literal (true, false or null)
//     under way, with its progress. A string's cursor has either names, which are strings
//     listed one by one as in an enum, or a text ([schema.Text]), which is a range of
//     lengths, perhaps a pattern, and for a quotation a place in the source. (That is "the
//     cursor's text"; "the text" is the JSON.)
//   - A representative is the first of the threads that ask the same of the next value.
//     The value is read once, for it, and the result holds for them all.
//   - The owner of a cursor or thread is the thread for which it reads a key or a value.
//   - A known key is one that the object's schema names. The rest are other keys. A known
//     key is open while it can be given next.
//   - A container has seen its other keys so far, or its items so far if they must be
//     unique. They are kept in their usual spelling, so that escapes hide no duplicate.
//   - A plain token stays within the string under way. A closer ends that string: it has
//     content (perhaps none), the closing quote, and a tail. The closer abc", has the
//     content abc, and a comma for a tail. A [vocab.StringTable], or "the table", has the
//     tokens sorted in this way, once for all schemas.
//   - To recheck a token is to feed it to the machine byte by byte, after the rest of the
//     mask is made. That verdict is final, whether or not a shortcut had added the token.
//
// # A mask in a string
//
// Nearly every token is allowed in a string, so trying each would be slow. Instead, the
// plain tokens that fit a cursor come as a ready-made set. A closer is allowed if the string
// can end with its content, and its tail can follow the string. These two questions are
// nearly always independent, so each is answered for all the closers at once, and the
// answers are intersected. The few closers for which they are not independent are rechecked.
//
// Take this schema, text and vocabulary, and follow token 3:
//
//	{"type": "array", "minItems": 2, "items": {"type": "string", "maxLength": 4}}
//
//	["a
//
//	0 abc    1 "    2 ",    3 abc",    4 x",    5 abc"]    6 abcd
//
// The top frame is the array's, with one thread. The string has one cursor, whose text
// allows 4 characters. One has been read, so 3 are left. Fill calls fillString:
//
//  1. Plain tokens. The table's set for "at most 3 characters" has token 0, and not 6.
//  2. Contents. The longest content of any closer is abc, which has 3 characters. So every
//     content fits, and the closers need only be told apart by their tails.
//  3. Tails. The machine takes a quote, as if the string ended here, which allows token 1.
//     It then tries each distinct tail once. It takes the comma, which allows tokens 2, 3 and
//     4 together. It refuses the bracket, as the array needs a second item, so token 5 is out.
//  4. The machine goes back to its snapshot. The mask is {0, 1, 2, 3, 4}.
//
// So token 3 is allowed, though the machine never read its abc. One character later, after
// ["ab, there is room for only 2, and it goes another way:
//
//  1. Plain tokens. None is short enough.
//  2. Contents. Not all fit, so addContentClosers asks the table which do: token 4 alone.
//  3. Tails. simulateClose ends the string for this cursor, and the comma is taken, which
//     lists tokens 3 and 4. Token 3 is not among those that fit, and is struck out again.
//  4. The closers without content, 1 and 2, are found by taking a real quote and then their
//     tails. The mask is {1, 2, 4}.
//
// Lastly, add "uniqueItems": true to the schema, and let the text be ["aabc","a. The
// content of token 3 fits, and a comma may follow a string, but together they would repeat
// an item. Here the questions are not independent, so splitClosers has tokens 3, 4 and 5
// rechecked. The machine reads abc, refuses the quote, and token 3 is out. So is token 0,
// after which the string is full and could only be a duplicate. A collisionFinder has it
// rechecked because it runs along an item that was seen. The mask is {1, 2, 4}.
//
// # Files
//
//   - machine.go and state.go have the types, and going back.
//   - step.go takes a byte. It hands over to value.go, string.go, object.go and container.go.
//   - seen.go stores what a container has seen. unique.go and unseen.go keep a value from
//     starting in a way that could only end as a duplicate.
//   - fill.go makes a mask, with fill_string.go, fill_names.go, fill_collisions.go,
//     fill_number.go and fill_gaps.go.
//   - finish.go and finish_string.go write a short completion, guided by the estimates of
//     cost.go. landmark.go names the points from which one is remembered.
//   - choices.go tells a decoder which values and keys can come next.
//   - explain.go words refusals, and limits.go bounds work and memory.
package jsonmachine
