/* Flangeway says which tokens may come next under a grammar. docs/c.md is the manual.
 *
 * Make a vocabulary once for a model, a constraint once for a grammar, and a matcher for each
 * sequence. At each step, fill a mask, choose a token that it allows, and accept that.
 *
 * Errors   A call returns a status. If that is not FLANGEWAY_OK and `message` is not NULL,
 *          *message is a text in UTF-8 for flangeway_message_free. Otherwise it is NULL.
 * Handles  A handle is a number, and is never used twice. Freeing a zero one does nothing.
 *          Handles may be freed in any order: a matcher outlives its constraint.
 * Memory   No pointer is kept after a call. Texts have a size, and need no NUL.
 * Threads  Any thread may make any call. Calls on one matcher take turns.
 * Forks    In a child that was forked after the library was loaded, every call is an error.
 */
#ifndef FLANGEWAY_H
#define FLANGEWAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
	FLANGEWAY_OK = 0,
	FLANGEWAY_BAD_ARGUMENT = 1, /* also a malformed vocabulary, and an unknown option */
	FLANGEWAY_STALE_HANDLE = 2, /* it is zero, freed, or of another kind */
	FLANGEWAY_SHORT_BUFFER = 3, /* nothing was written to it */
	FLANGEWAY_BAD_GRAMMAR = 4,  /* it is malformed, cannot be enforced, or allows nothing */
	FLANGEWAY_LIMIT = 5,        /* see docs/limits.md */
	FLANGEWAY_REFUSED = 6,      /* the token is not allowed next */
	FLANGEWAY_DEAD_END = 7,     /* no token can continue the text */
	FLANGEWAY_FORKED = 8,
	FLANGEWAY_INTERNAL = 9      /* a fault of ours; a matcher that met it cannot be used again */
} flangeway_status;

void flangeway_message_free(char *message);

/* Vocabularies. The end tokens are allowed wherever the text is complete. */

typedef struct { uint64_t id; } flangeway_vocabulary;

/* The bytes that a token adds to the text. A special token adds none, and the bytes are its name,
 * such as <|im_start|>. A token without bytes is special too. */
typedef struct {
	const char *bytes;
	size_t size;
	bool is_special;
} flangeway_piece;

flangeway_status flangeway_vocabulary_new(const flangeway_piece *pieces, size_t count,
	const int32_t *end_tokens, size_t end_count, flangeway_vocabulary *vocabulary, char **message);

/* Reads the text of a Hugging Face tokenizer.json. */
flangeway_status flangeway_vocabulary_parse(const char *tokenizer_json, size_t size,
	const int32_t *end_tokens, size_t end_count, flangeway_vocabulary *vocabulary, char **message);

flangeway_status flangeway_vocabulary_size(flangeway_vocabulary vocabulary, size_t *tokens, char **message);

flangeway_status flangeway_vocabulary_free(flangeway_vocabulary vocabulary, char **message);

/* Constraints */

typedef struct { uint64_t id; } flangeway_constraint;

typedef enum {
	FLANGEWAY_JSON_SCHEMA = 1,
	FLANGEWAY_REGEX = 2,
	FLANGEWAY_GBNF = 3,
	FLANGEWAY_LARK = 4,
	FLANGEWAY_STRUCTURAL_TAG = 5
} flangeway_language;

/* Compiles a grammar. `options` is NULL, or a JSON object that ends in a NUL, such as
 * {"compact": true, "limits": {"size": 65536}}. */
flangeway_status flangeway_constraint_new(flangeway_vocabulary vocabulary, flangeway_language language,
	const char *source, size_t size, const char *options, flangeway_constraint *constraint, char **message);

/* Writes the probable slips in the grammar's schemas, a line for each, and no NUL. *size is what
 * they need, also if the buffer is too short. */
flangeway_status flangeway_constraint_warnings(flangeway_constraint constraint,
	char *buffer, size_t capacity, size_t *size, char **message);

flangeway_status flangeway_constraint_free(flangeway_constraint constraint, char **message);

/* Matchers. A call that fails leaves the matcher as it was. */

typedef struct { uint64_t id; } flangeway_matcher;

/* Starts a new, empty sequence. */
flangeway_status flangeway_matcher_new(flangeway_constraint constraint, flangeway_matcher *matcher, char **message);

flangeway_status flangeway_matcher_clone(flangeway_matcher matcher, flangeway_matcher *clone, char **message);

/* Token t is bit t % 32 of word t / 32, as in llguidance, XGrammar and vLLM. */
#define FLANGEWAY_MASK_WORDS(tokens) (((tokens) + 31) / 32)

/* Overwrites all of the mask with the tokens that are allowed next. It may have more words than
 * the vocabulary needs. After a limit or a dead end, it allows nothing. */
flangeway_status flangeway_matcher_fill(flangeway_matcher matcher, uint32_t *mask, size_t words, char **message);

flangeway_status flangeway_matcher_accept(flangeway_matcher matcher, int32_t token, char **message);

/* Says how many of a draft's tokens would be accepted in turn, and accepts none. It makes no mask. */
flangeway_status flangeway_matcher_validate(flangeway_matcher matcher,
	const int32_t *draft, size_t count, size_t *valid, char **message);

/* Takes back the last tokens that were accepted. */
flangeway_status flangeway_matcher_rollback(flangeway_matcher matcher, size_t tokens, char **message);

/* Writes the bytes with which every complete text goes on, at most FLANGEWAY_MOST_FORCED at a time.
 * *size is what they need, also if the buffer is too short. */
#define FLANGEWAY_MOST_FORCED 4096
flangeway_status flangeway_matcher_forced(flangeway_matcher matcher,
	char *buffer, size_t capacity, size_t *size, char **message);

/* The text is complete if it may end here, and done if it must. */
flangeway_status flangeway_matcher_is_complete(flangeway_matcher matcher, bool *is_complete, char **message);
flangeway_status flangeway_matcher_is_done(flangeway_matcher matcher, bool *is_done, char **message);

flangeway_status flangeway_matcher_free(flangeway_matcher matcher, char **message);

/* Batches */

typedef struct {
	flangeway_matcher matcher;
	uint32_t *mask; /* no two rows may share words */
	size_t words;

	/* The call sets these. The message is for flangeway_message_free, and NULL unless the row has failed. */
	flangeway_status status;
	char *message;
} flangeway_row;

/* Fills each row as flangeway_matcher_fill does, on at most so many threads; 0 is one for each core.
 * A row that fails does not stop the others. The result is the status of the first that does. */
flangeway_status flangeway_fill_batch(flangeway_row *rows, size_t count, size_t threads);

#ifdef __cplusplus
}
#endif

#endif
