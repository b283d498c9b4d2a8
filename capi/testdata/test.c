/* Tests the library as a C program uses it. make test-c runs this. */

#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "flangeway.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(function, ...) FAILS(FLANGEWAY_OK, NULL, function, __VA_ARGS__)
#define FAILS(want, words, function, ...) do { \
	char *message = "not set"; \
	flangeway_status status = function(__VA_ARGS__, &message); \
	check_call(status, message, want, words, __LINE__); \
} while (0)

static void check(bool holds, const char *what, int line) {
	if (!holds) {
		fprintf(stderr, "test.c:%d: %s\n", line, what);
		exit(1);
	}
}

static void check_call(flangeway_status status, char *message, flangeway_status want, const char *words, int line) {
	check(status == want, message ? message : "it succeeded", line);
	check(words ? message && strstr(message, words) : !message, message ? message : "there is no message", line);
	flangeway_message_free(message);
}

/* Token t below 256 is the byte t. */
enum { TRUE = 256, THINK, END, TOKENS, WORDS = FLANGEWAY_MASK_WORDS(TOKENS) };

static flangeway_vocabulary vocabulary;

static flangeway_vocabulary new_vocabulary(void) {
	char bytes[256];
	flangeway_piece pieces[TOKENS] = {[TRUE] = {"true", 4, false}, [THINK] = {"<think>", 7, true}};
	for (int i = 0; i < 256; i++) {
		bytes[i] = (char)i;
		pieces[i] = (flangeway_piece){&bytes[i], 1, false};
	}
	flangeway_vocabulary made;
	OK(flangeway_vocabulary_new, pieces, TOKENS, (int32_t[]){END}, 1, &made);
	memset(bytes, 0, sizeof bytes); /* the library has its own copy */
	return made;
}

static flangeway_matcher start(flangeway_language language, const char *source, const char *options) {
	flangeway_constraint constraint;
	flangeway_matcher matcher;
	OK(flangeway_constraint_new, vocabulary, language, source, strlen(source), options, &constraint);
	OK(flangeway_matcher_new, constraint, &matcher);
	OK(flangeway_constraint_free, constraint);
	return matcher;
}

static void feed(flangeway_matcher matcher, const char *text) {
	while (*text) OK(flangeway_matcher_accept, matcher, (unsigned char)*text++);
}

static bool has(const uint32_t *mask, int token) { return mask[token / 32] >> token % 32 & 1; }

static int count(const uint32_t *mask, size_t words) {
	int tokens = 0;
	for (int token = 0; token < (int)words * 32; token++) tokens += has(mask, token);
	return tokens;
}

static bool is_complete(flangeway_matcher matcher) {
	bool answer;
	OK(flangeway_matcher_is_complete, matcher, &answer);
	return answer;
}

static bool is_done(flangeway_matcher matcher) {
	bool answer;
	OK(flangeway_matcher_is_done, matcher, &answer);
	return answer;
}

static void test_each_language(void) {
	const struct { flangeway_language language; const char *source; } cases[] = {
		{FLANGEWAY_JSON_SCHEMA, "{\"const\": true}"},
		{FLANGEWAY_REGEX, "true"},
		{FLANGEWAY_GBNF, "root ::= \"true\""},
		{FLANGEWAY_LARK, "start: \"true\""},
		{FLANGEWAY_STRUCTURAL_TAG, "{\"type\": \"structural_tag\", \"format\": {\"type\": \"const_string\", \"value\": \"true\"}}"},
	};
	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		flangeway_matcher matcher = start(cases[i].language, cases[i].source, "{\"compact\": true}");
		uint32_t mask[WORDS + 2];
		memset(mask, 0xFF, sizeof mask);
		OK(flangeway_matcher_fill, matcher, mask, WORDS + 2);
		CHECK(has(mask, 't') && has(mask, TRUE) && count(mask, WORDS + 2) == 2);

		FAILS(FLANGEWAY_REFUSED, "expected", flangeway_matcher_accept, matcher, 'x');
		FAILS(FLANGEWAY_REFUSED, "not among", flangeway_matcher_accept, matcher, -1);
		CHECK(!is_complete(matcher) && !is_done(matcher));
		OK(flangeway_matcher_accept, matcher, TRUE);
		CHECK(is_complete(matcher) && is_done(matcher));
		OK(flangeway_matcher_fill, matcher, mask, WORDS);
		CHECK(has(mask, END) && count(mask, WORDS) == 1);
		OK(flangeway_matcher_free, matcher);
	}
}

static void test_vocabularies(void) {
	const char *file = "{\"model\": {\"type\": \"BPE\", \"vocab\": {\"a\": 0, \"Ġb\": 1}}, \"decoder\": {\"type\": \"ByteLevel\"},"
		"\"added_tokens\": [{\"id\": 2, \"content\": \"</s>\", \"special\": true}]}";
	flangeway_vocabulary parsed;
	flangeway_constraint constraint;
	flangeway_matcher matcher;
	size_t tokens;
	uint32_t mask;
	OK(flangeway_vocabulary_parse, file, strlen(file), (int32_t[]){2}, 1, &parsed);
	OK(flangeway_vocabulary_size, parsed, &tokens);
	OK(flangeway_constraint_new, parsed, FLANGEWAY_REGEX, "( b)*", 5, NULL, &constraint);
	OK(flangeway_vocabulary_free, parsed);
	OK(flangeway_matcher_new, constraint, &matcher);
	OK(flangeway_matcher_fill, matcher, &mask, 1);
	CHECK(tokens == 3 && mask == 6);

	FAILS(FLANGEWAY_BAD_ARGUMENT, "end token 3", flangeway_vocabulary_parse, file, strlen(file), (int32_t[]){3}, 1, &parsed);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "tokenizer.json", flangeway_vocabulary_parse, file, 9, NULL, 0, &parsed);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "no tokens", flangeway_vocabulary_new, NULL, 0, NULL, 0, &parsed);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "token 0", flangeway_vocabulary_new, (&(flangeway_piece){NULL, 1, false}), 1, NULL, 0, &parsed);
	CHECK(parsed.id == 0);

	matcher = start(FLANGEWAY_LARK, "start: <think> \"a\"", NULL);
	FAILS(FLANGEWAY_REFUSED, "expected", flangeway_matcher_accept, matcher, '<');
	OK(flangeway_matcher_accept, matcher, THINK);
}

static void test_drafts(void) {
	flangeway_matcher clone, matcher = start(FLANGEWAY_REGEX, "[ab]{2}-end", "{\"max_rollback\": 3}");
	size_t valid, size;
	OK(flangeway_matcher_validate, matcher, ((int32_t[]){'a', 'b', 'a', '-'}), 4, &valid);
	CHECK(valid == 2);
	feed(matcher, "ba");

	char forced[4];
	FAILS(FLANGEWAY_SHORT_BUFFER, "needs 4", flangeway_matcher_forced, matcher, forced, 3, &size);
	CHECK(size == 4);
	OK(flangeway_matcher_forced, matcher, forced, size, &size);
	CHECK(memcmp(forced, "-end", 4) == 0);

	OK(flangeway_matcher_clone, matcher, &clone);
	feed(matcher, "-end");
	CHECK(is_complete(matcher) && !is_complete(clone));
	FAILS(FLANGEWAY_BAD_ARGUMENT, "cannot roll back", flangeway_matcher_rollback, matcher, 4);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "cannot roll back", flangeway_matcher_rollback, matcher, (size_t)-1);
	OK(flangeway_matcher_rollback, clone, 1);
	feed(clone, "b-end");
	CHECK(is_complete(clone));
}

static void test_grammars_that_fail(void) {
	flangeway_constraint made;
#define COMPILING(want, words, language, source, options) \
	FAILS(want, words, flangeway_constraint_new, vocabulary, language, source, sizeof source - 1, options, &made)
	COMPILING(FLANGEWAY_BAD_GRAMMAR, "#/minimum", FLANGEWAY_JSON_SCHEMA, "{\"minimum\": []}", NULL);
	COMPILING(FLANGEWAY_BAD_GRAMMAR, "line 2", FLANGEWAY_GBNF, "root ::= a\na ::= (", NULL);
	COMPILING(FLANGEWAY_BAD_GRAMMAR, "<absent>", FLANGEWAY_LARK, "start: <absent>", NULL);
	COMPILING(FLANGEWAY_LIMIT, "Size", FLANGEWAY_REGEX, "abc", "{\"limits\": {\"size\": 2}}");
	COMPILING(FLANGEWAY_BAD_ARGUMENT, "\"compcat\"", FLANGEWAY_REGEX, "abc", "{\"compcat\": true}");
	COMPILING(FLANGEWAY_BAD_ARGUMENT, "language 0", (flangeway_language)0, "abc", NULL);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "source is NULL", flangeway_constraint_new, vocabulary, FLANGEWAY_REGEX, NULL, 1, NULL, &made);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "too large", flangeway_constraint_new, vocabulary, FLANGEWAY_REGEX, "a", (size_t)-1, NULL, &made);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "NULL", flangeway_constraint_new, vocabulary, FLANGEWAY_REGEX, "a", 1, NULL, NULL);
	CHECK(flangeway_constraint_new(vocabulary, FLANGEWAY_REGEX, "(", 1, NULL, &made, NULL) == FLANGEWAY_BAD_GRAMMAR);

	flangeway_matcher matcher = start(FLANGEWAY_JSON_SCHEMA, "true", "{\"limits\": {\"text_depth\": 2}}");
	feed(matcher, "[[");
	FAILS(FLANGEWAY_LIMIT, "TextDepth", flangeway_matcher_accept, matcher, '[');
	feed(matcher, "]]");
}

static void test_warnings(void) {
	const char *schema = "{\"type\": \"string\", \"maxlength\": 3}";
	flangeway_constraint constraint;
	size_t size;
	OK(flangeway_constraint_new, vocabulary, FLANGEWAY_JSON_SCHEMA, schema, strlen(schema), NULL, &constraint);
	FAILS(FLANGEWAY_SHORT_BUFFER, "needs", flangeway_constraint_warnings, constraint, NULL, 0, &size);
	char *lines = calloc(size + 1, 1);
	OK(flangeway_constraint_warnings, constraint, lines, size, &size);
	CHECK(strstr(lines, "maxLength") && strchr(lines, '\n') == &lines[size - 1]);
	free(lines);
}

static void test_handles_and_buffers(void) {
	flangeway_matcher matcher = start(FLANGEWAY_REGEX, "a", NULL);
	uint32_t mask[WORDS] = {7};
	FAILS(FLANGEWAY_SHORT_BUFFER, "too short", flangeway_matcher_fill, matcher, mask, WORDS - 1);
	CHECK(mask[0] == 7);
	FAILS(FLANGEWAY_BAD_ARGUMENT, "mask is NULL", flangeway_matcher_fill, matcher, NULL, WORDS);
	FAILS(FLANGEWAY_STALE_HANDLE, "no matcher", flangeway_matcher_fill, (flangeway_matcher){vocabulary.id}, mask, WORDS);
	FAILS(FLANGEWAY_STALE_HANDLE, "no matcher", flangeway_matcher_free, (flangeway_matcher){vocabulary.id});

	OK(flangeway_matcher_free, matcher);
	start(FLANGEWAY_REGEX, "a", NULL); /* it must not inherit the handle */
	FAILS(FLANGEWAY_STALE_HANDLE, "freed", flangeway_matcher_accept, matcher, 'a');
	FAILS(FLANGEWAY_STALE_HANDLE, "freed", flangeway_matcher_free, matcher);
	OK(flangeway_matcher_free, (flangeway_matcher){0});
}

static void test_batch(void) {
	enum { ROWS = 200 };
	static uint32_t masks[ROWS][WORDS], single[WORDS];
	flangeway_row rows[ROWS];
	for (int i = 0; i < ROWS; i++) {
		char pattern[16];
		snprintf(pattern, sizeof pattern, "[\\x00-\\x%02x]", i);
		rows[i] = (flangeway_row){.matcher = start(FLANGEWAY_REGEX, pattern, NULL), .mask = masks[i], .words = WORDS};
	}
	CHECK(flangeway_fill_batch(NULL, 0, 0) == FLANGEWAY_OK && flangeway_fill_batch(NULL, 1, 0) == FLANGEWAY_BAD_ARGUMENT);
	OK(flangeway_matcher_free, rows[3].matcher);
	rows[5].words = 1;
	for (size_t threads = 0; threads < 4; threads++) {
		memset(masks, 0xFF, sizeof masks);
		CHECK(flangeway_fill_batch(rows, ROWS, threads) == FLANGEWAY_STALE_HANDLE);
		check_call(rows[3].status, rows[3].message, FLANGEWAY_STALE_HANDLE, "freed", __LINE__);
		check_call(rows[5].status, rows[5].message, FLANGEWAY_SHORT_BUFFER, "too short", __LINE__);
		for (int i = 0; i < ROWS; i++) {
			if (i == 3 || i == 5) continue;
			OK(flangeway_matcher_fill, rows[i].matcher, single, WORDS);
			CHECK(rows[i].status == FLANGEWAY_OK && !rows[i].message && memcmp(masks[i], single, sizeof single) == 0);
		}
	}
}

enum { THREADS = 4, TURNS = 2000 };

static void *take_turns(void *shared) {
	flangeway_matcher matcher = *(flangeway_matcher *)shared;
	uint32_t mask[WORDS];
	for (int i = 0; i < TURNS; i++) {
		OK(flangeway_matcher_fill, matcher, mask, WORDS);
		OK(flangeway_matcher_accept, matcher, 'a');
	}
	return NULL;
}

static void test_threads_share_a_matcher(void) {
	char pattern[16];
	snprintf(pattern, sizeof pattern, "a{%d}", THREADS * TURNS);
	flangeway_matcher matcher = start(FLANGEWAY_REGEX, pattern, NULL);
	pthread_t threads[THREADS];
	for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, take_turns, &matcher) == 0);
	for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
	CHECK(is_done(matcher));
}

static void test_fork(void) {
	flangeway_matcher matcher = start(FLANGEWAY_REGEX, "a", NULL);
	pid_t child = fork();
	if (child == 0) {
		FAILS(FLANGEWAY_FORKED, "forked", flangeway_matcher_accept, matcher, 'a');
		FAILS(FLANGEWAY_FORKED, "forked", flangeway_matcher_free, matcher);
		flangeway_row row = {.matcher = matcher};
		CHECK(flangeway_fill_batch(&row, 1, 0) == FLANGEWAY_FORKED);
		check_call(row.status, row.message, FLANGEWAY_FORKED, "forked", __LINE__);
		_exit(0);
	}
	int status;
	CHECK(waitpid(child, &status, 0) == child && status == 0);
	feed(matcher, "a");
}

int main(void) {
	vocabulary = new_vocabulary();
	test_each_language();
	test_vocabularies();
	test_drafts();
	test_grammars_that_fail();
	test_warnings();
	test_handles_and_buffers();
	test_batch();
	test_threads_share_a_matcher();
	test_fork();
	puts("ok  \tcapi/testdata/test.c");
	return 0;
}
