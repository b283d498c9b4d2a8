/* The functions of flangeway.h. Each only passes the call on to Go, unless the process was forked:
 * a child has none of the threads of Go's runtime, and would wait for them for ever. */

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

static bool is_forked;

static void note_fork(void) { is_forked = true; }

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

static flangeway_status refuse_fork(char **message) {
	if (message) {
		*message = strdup("this process was forked after Flangeway was loaded, and cannot use it; "
			"start the process anew (\"spawn\"), or fork before the first use");
	}
	return FLANGEWAY_FORKED;
}

#define ENTER(function, ...) (is_forked ? refuse_fork(message) : function(__VA_ARGS__, message))

void flangeway_message_free(char *message) { free(message); }

flangeway_status flangeway_vocabulary_new(const flangeway_piece *pieces, size_t count,
	const int32_t *end_tokens, size_t end_count, flangeway_vocabulary *vocabulary, char **message) {
	return ENTER(vocabularyNew, (flangeway_piece *)pieces, count, (int32_t *)end_tokens, end_count, vocabulary);
}

flangeway_status flangeway_vocabulary_parse(const char *tokenizer_json, size_t size,
	const int32_t *end_tokens, size_t end_count, flangeway_vocabulary *vocabulary, char **message) {
	return ENTER(vocabularyParse, (char *)tokenizer_json, size, (int32_t *)end_tokens, end_count, vocabulary);
}

flangeway_status flangeway_vocabulary_size(flangeway_vocabulary vocabulary, size_t *tokens, char **message) {
	return ENTER(vocabularySize, vocabulary, tokens);
}

flangeway_status flangeway_vocabulary_free(flangeway_vocabulary vocabulary, char **message) {
	return ENTER(vocabularyFree, vocabulary);
}

flangeway_status flangeway_constraint_new(flangeway_vocabulary vocabulary, flangeway_language language,
	const char *source, size_t size, const char *options, flangeway_constraint *constraint, char **message) {
	return ENTER(constraintNew, vocabulary, language, (char *)source, size, (char *)options, constraint);
}

flangeway_status flangeway_constraint_warnings(flangeway_constraint constraint,
	char *buffer, size_t capacity, size_t *size, char **message) {
	return ENTER(constraintWarnings, constraint, buffer, capacity, size);
}

flangeway_status flangeway_constraint_free(flangeway_constraint constraint, char **message) {
	return ENTER(constraintFree, constraint);
}

flangeway_status flangeway_matcher_new(flangeway_constraint constraint, flangeway_matcher *matcher, char **message) {
	return ENTER(matcherNew, constraint, matcher);
}

flangeway_status flangeway_matcher_clone(flangeway_matcher matcher, flangeway_matcher *clone, char **message) {
	return ENTER(matcherClone, matcher, clone);
}

flangeway_status flangeway_matcher_fill(flangeway_matcher matcher, uint32_t *mask, size_t words, char **message) {
	return ENTER(matcherFill, matcher, mask, words);
}

flangeway_status flangeway_matcher_accept(flangeway_matcher matcher, int32_t token, char **message) {
	return ENTER(matcherAccept, matcher, token);
}

flangeway_status flangeway_matcher_validate(flangeway_matcher matcher,
	const int32_t *draft, size_t count, size_t *valid, char **message) {
	return ENTER(matcherValidate, matcher, (int32_t *)draft, count, valid);
}

flangeway_status flangeway_matcher_rollback(flangeway_matcher matcher, size_t tokens, char **message) {
	return ENTER(matcherRollback, matcher, tokens);
}

flangeway_status flangeway_matcher_forced(flangeway_matcher matcher,
	char *buffer, size_t capacity, size_t *size, char **message) {
	return ENTER(matcherForced, matcher, buffer, capacity, size);
}

flangeway_status flangeway_matcher_is_complete(flangeway_matcher matcher, bool *is_complete, char **message) {
	return ENTER(matcherIsComplete, matcher, is_complete);
}

flangeway_status flangeway_matcher_is_done(flangeway_matcher matcher, bool *is_done, char **message) {
	return ENTER(matcherIsDone, matcher, is_done);
}

flangeway_status flangeway_matcher_free(flangeway_matcher matcher, char **message) {
	return ENTER(matcherFree, matcher);
}

flangeway_status flangeway_fill_batch(flangeway_row *rows, size_t count, size_t threads) {
	if (!is_forked) return fillBatch(rows, count, threads);
	for (size_t i = 0; rows && i < count; i++) rows[i].status = refuse_fork(&rows[i].message);
	return FLANGEWAY_FORKED;
}
