/* flangeway.h for Python. A handle is a capsule that frees it, a status is an exception, and every call
 * that does work releases the GIL. Through ctypes, the two calls of a step would take as long as its mask. */

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <string.h>

#include "flangeway.h"

/* Errors */

/* Returns the exception for a status, and frees the message. */
static PyObject *exception(flangeway_status status, char *message) {
	PyObject *errors = PyImport_ImportModule("flangeway._errors");
	PyObject *error = errors ? PyObject_CallMethod(errors, "exception", "iy", (int)status, message) : NULL;
	Py_XDECREF(errors);
	flangeway_message_free(message);
	return error;
}

/* Raises it, unless the status is OK. */
static bool failed(flangeway_status status, char *message) {
	if (status == FLANGEWAY_OK) return false;
	PyObject *error = exception(status, message);
	if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
	Py_XDECREF(error);
	return true;
}

/* Calls the library without the GIL, and declares `status` and `message`. */
#define CALL(function, ...) \
	char *message; \
	PyThreadState *thread = PyEval_SaveThread(); \
	flangeway_status status = function(__VA_ARGS__, &message); \
	PyEval_RestoreThread(thread)

/* Handles. A capsule's pointer is the handle's number, and the library knows its kind. */

static uint64_t id_of(PyObject *capsule) { return (uintptr_t)PyCapsule_GetPointer(capsule, NULL); }

/* A converter for the format "O&". */
static int to_id(PyObject *capsule, void *id) { return (*(uint64_t *)id = id_of(capsule)) != 0; }

static void free_vocabulary(PyObject *capsule) { flangeway_vocabulary_free((flangeway_vocabulary){id_of(capsule)}, NULL); }
static void free_constraint(PyObject *capsule) { flangeway_constraint_free((flangeway_constraint){id_of(capsule)}, NULL); }
static void free_matcher(PyObject *capsule) { flangeway_matcher_free((flangeway_matcher){id_of(capsule)}, NULL); }

static PyObject *own(uint64_t id, PyCapsule_Destructor destroy) { return PyCapsule_New((void *)(uintptr_t)id, NULL, destroy); }

/* Masks */

/* Borrows the memory of an array of 32-bit integers. A torch tensor lends it only through numpy(). */
static bool borrow_masks(PyObject *array, Py_buffer *view) {
	bool is_tensor = !PyObject_CheckBuffer(array) && PyObject_HasAttrString(array, "numpy");
	PyObject *lender = is_tensor ? PyObject_CallMethod(array, "numpy", NULL) : Py_NewRef(array);
	int refused = !lender || PyObject_GetBuffer(lender, view, PyBUF_WRITABLE | PyBUF_FORMAT | PyBUF_C_CONTIGUOUS);
	Py_XDECREF(lender);
	if (refused) return false;
	const char *type = view->format + strspn(view->format, PY_LITTLE_ENDIAN ? "@=<" : "@=>");
	if (view->itemsize == sizeof(uint32_t) && strlen(type) == 1 && strchr("iIlL", *type)) return true;
	PyErr_Format(PyExc_TypeError, "a mask is an array of int32, and this one has items of the format '%s'", view->format);
	PyBuffer_Release(view);
	return false;
}

static PyObject *wrong_shape(Py_buffer *view, const char *expected) {
	PyErr_Format(PyExc_ValueError, "expected %s, and the array has %d dimensions", expected, view->ndim);
	PyBuffer_Release(view);
	return NULL;
}

/* Vocabularies and constraints. A list of tokens comes as the bytes of an array of int32. */

#define TOKENS(bytes, size) (const int32_t *)(bytes), (size_t)(size) / sizeof(int32_t)

static PyObject *vocabulary_new(PyObject *module, PyObject *args) {
	PyObject *given;
	const char *ends;
	Py_ssize_t ends_size;
	if (!PyArg_ParseTuple(args, "O!y#", &PyTuple_Type, &given, &ends, &ends_size)) return NULL;
	Py_ssize_t count = PyTuple_Size(given);
	flangeway_piece *pieces = PyMem_Calloc((size_t)count, sizeof *pieces);
	if (!pieces) return PyErr_NoMemory();
	for (Py_ssize_t i = 0; i < count; i++) {
		Py_ssize_t size;
		int is_special;
		if (!PyArg_ParseTuple(PyTuple_GetItem(given, i), "y#p", &pieces[i].bytes, &size, &is_special)) {
			PyMem_Free(pieces);
			return NULL;
		}
		pieces[i].size = (size_t)size;
		pieces[i].is_special = is_special;
	}
	flangeway_vocabulary vocabulary;
	CALL(flangeway_vocabulary_new, pieces, (size_t)count, TOKENS(ends, ends_size), &vocabulary);
	PyMem_Free(pieces);
	return failed(status, message) ? NULL : own(vocabulary.id, free_vocabulary);
}

static PyObject *vocabulary_parse(PyObject *module, PyObject *args) {
	const char *text, *ends;
	Py_ssize_t size, ends_size;
	if (!PyArg_ParseTuple(args, "y#y#", &text, &size, &ends, &ends_size)) return NULL;
	flangeway_vocabulary vocabulary;
	CALL(flangeway_vocabulary_parse, text, (size_t)size, TOKENS(ends, ends_size), &vocabulary);
	return failed(status, message) ? NULL : own(vocabulary.id, free_vocabulary);
}

static PyObject *vocabulary_size(PyObject *module, PyObject *capsule) {
	flangeway_vocabulary vocabulary;
	if (!to_id(capsule, &vocabulary.id)) return NULL;
	size_t tokens;
	CALL(flangeway_vocabulary_size, vocabulary, &tokens);
	return failed(status, message) ? NULL : PyLong_FromSize_t(tokens);
}

static PyObject *constraint_new(PyObject *module, PyObject *args) {
	flangeway_vocabulary vocabulary;
	int language;
	const char *source, *options;
	Py_ssize_t size;
	if (!PyArg_ParseTuple(args, "O&iy#s", to_id, &vocabulary.id, &language, &source, &size, &options)) return NULL;
	flangeway_constraint constraint;
	CALL(flangeway_constraint_new, vocabulary, (flangeway_language)language, source, (size_t)size, options, &constraint);
	return failed(status, message) ? NULL : own(constraint.id, free_constraint);
}

static PyObject *constraint_warnings(PyObject *module, PyObject *capsule) {
	flangeway_constraint constraint;
	if (!to_id(capsule, &constraint.id)) return NULL;
	for (size_t size = 0;;) { /* the first call only learns the size, unless that is 0 */
		PyObject *lines = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
		if (!lines) return NULL;
		char *buffer = PyBytes_AsString(lines);
		CALL(flangeway_constraint_warnings, constraint, buffer, size, &size);
		if (status == FLANGEWAY_OK) return lines;
		Py_DECREF(lines);
		if (status != FLANGEWAY_SHORT_BUFFER && failed(status, message)) return NULL;
		flangeway_message_free(message);
	}
}

/* Matchers */

static PyObject *matcher_new(PyObject *module, PyObject *capsule) {
	flangeway_constraint constraint;
	if (!to_id(capsule, &constraint.id)) return NULL;
	flangeway_matcher matcher;
	CALL(flangeway_matcher_new, constraint, &matcher);
	return failed(status, message) ? NULL : own(matcher.id, free_matcher);
}

static PyObject *matcher_clone(PyObject *module, PyObject *capsule) {
	flangeway_matcher matcher, clone;
	if (!to_id(capsule, &matcher.id)) return NULL;
	CALL(flangeway_matcher_clone, matcher, &clone);
	return failed(status, message) ? NULL : own(clone.id, free_matcher);
}

/* The two calls of a step take their arguments without a tuple, which would cost a tenth of their time. */
static bool matcher_and_one(PyObject *const *args, Py_ssize_t count, flangeway_matcher *matcher) {
	return (count == 2 || PyErr_BadArgument()) && to_id(args[0], &matcher->id);
}

static PyObject *matcher_fill(PyObject *module, PyObject *const *args, Py_ssize_t count) {
	flangeway_matcher matcher;
	Py_buffer view;
	if (!matcher_and_one(args, count, &matcher) || !borrow_masks(args[1], &view)) return NULL;
	/* The further rows of a whole batch would be taken for padding, and cleared. */
	if (view.ndim != 1 && !(view.ndim == 2 && view.shape[0] == 1)) return wrong_shape(&view, "one row");
	CALL(flangeway_matcher_fill, matcher, view.buf, (size_t)view.len / sizeof(uint32_t));
	PyBuffer_Release(&view);
	return failed(status, message) ? NULL : Py_NewRef(Py_None);
}

static PyObject *matcher_accept(PyObject *module, PyObject *const *args, Py_ssize_t count) {
	flangeway_matcher matcher;
	if (!matcher_and_one(args, count, &matcher)) return NULL;
	int overflow;
	long token = PyLong_AsLongAndOverflow(args[1], &overflow);
	if (token == -1 && PyErr_Occurred()) return NULL;
	CALL(flangeway_matcher_accept, matcher, token == (int32_t)token ? (int32_t)token : -1); /* which is no token either */
	if (status == FLANGEWAY_REFUSED) {
		flangeway_message_free(message);
		Py_RETURN_FALSE;
	}
	return failed(status, message) ? NULL : Py_NewRef(Py_True);
}

static PyObject *matcher_validate(PyObject *module, PyObject *args) {
	flangeway_matcher matcher;
	const char *draft;
	Py_ssize_t size;
	if (!PyArg_ParseTuple(args, "O&y#", to_id, &matcher.id, &draft, &size)) return NULL;
	size_t valid;
	CALL(flangeway_matcher_validate, matcher, TOKENS(draft, size), &valid);
	return failed(status, message) ? NULL : PyLong_FromSize_t(valid);
}

static PyObject *matcher_rollback(PyObject *module, PyObject *args) {
	flangeway_matcher matcher;
	Py_ssize_t tokens;
	if (!PyArg_ParseTuple(args, "O&n", to_id, &matcher.id, &tokens)) return NULL;
	if (tokens < 0) return PyErr_Format(PyExc_ValueError, "cannot roll back %zd tokens", tokens);
	CALL(flangeway_matcher_rollback, matcher, (size_t)tokens);
	return failed(status, message) ? NULL : Py_NewRef(Py_None);
}

static PyObject *matcher_forced(PyObject *module, PyObject *capsule) {
	flangeway_matcher matcher;
	if (!to_id(capsule, &matcher.id)) return NULL;
	char bytes[FLANGEWAY_MOST_FORCED];
	size_t size;
	CALL(flangeway_matcher_forced, matcher, bytes, sizeof bytes, &size);
	return failed(status, message) ? NULL : PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size);
}

static PyObject *ask(PyObject *capsule, flangeway_status question(flangeway_matcher, bool *, char **)) {
	flangeway_matcher matcher;
	if (!to_id(capsule, &matcher.id)) return NULL;
	bool answer;
	CALL(question, matcher, &answer);
	return failed(status, message) ? NULL : PyBool_FromLong(answer);
}

static PyObject *matcher_is_complete(PyObject *module, PyObject *capsule) { return ask(capsule, flangeway_matcher_is_complete); }
static PyObject *matcher_is_done(PyObject *module, PyObject *capsule) { return ask(capsule, flangeway_matcher_is_done); }

/* Batches */

/* Gives each of a list of matchers its row of the masks. */
static bool lay_out(flangeway_row *rows, PyObject *matchers, PyObject *indices, const Py_buffer *masks) {
	for (Py_ssize_t i = 0; i < PyList_Size(matchers); i++) {
		PyObject *item = PyList_GetItem(indices, i);
		Py_ssize_t index = item ? PyLong_AsSsize_t(item) : -1;
		if (PyErr_Occurred() || !to_id(PyList_GetItem(matchers, i), &rows[i].matcher.id)) return false;
		if (index < 0 || index >= masks->shape[0]) {
			PyErr_Format(PyExc_IndexError, "there is no row %zd among the %zd masks", index, masks->shape[0]);
			return false;
		}
		rows[i].mask = (uint32_t *)masks->buf + index * masks->shape[1];
		rows[i].words = (size_t)masks->shape[1];
	}
	return true;
}

/* Fills the rows, and returns the exceptions of those that failed, by index. */
static PyObject *fill_rows(flangeway_row *rows, Py_ssize_t count, size_t threads) {
	Py_BEGIN_ALLOW_THREADS
	flangeway_fill_batch(rows, (size_t)count, threads);
	Py_END_ALLOW_THREADS
	PyObject *errors = PyDict_New();
	for (Py_ssize_t i = 0; i < count; i++) {
		if (!errors || rows[i].status == FLANGEWAY_OK) {
			flangeway_message_free(rows[i].message);
			continue;
		}
		PyObject *error = exception(rows[i].status, rows[i].message);
		PyObject *index = error ? PyLong_FromSsize_t(i) : NULL;
		if (!index || PyDict_SetItem(errors, index, error)) Py_CLEAR(errors);
		Py_XDECREF(index);
		Py_XDECREF(error);
	}
	return errors;
}

static PyObject *fill_batch(PyObject *module, PyObject *args) {
	PyObject *matchers, *array, *indices;
	Py_ssize_t threads;
	Py_buffer masks;
	if (!PyArg_ParseTuple(args, "O!OO!n", &PyList_Type, &matchers, &array, &PyList_Type, &indices, &threads)) return NULL;
	if (!borrow_masks(array, &masks)) return NULL;
	if (masks.ndim != 2) return wrong_shape(&masks, "a row for each matcher");
	Py_ssize_t count = PyList_Size(matchers);
	flangeway_row *rows = PyMem_Calloc((size_t)count, sizeof *rows);
	PyObject *result = NULL;
	if (!rows) {
		PyErr_NoMemory();
	} else if (lay_out(rows, matchers, indices, &masks)) {
		result = fill_rows(rows, count, (size_t)threads);
	}
	PyMem_Free(rows);
	PyBuffer_Release(&masks);
	return result;
}

/* The module */

#define METHOD(name, convention) {#name, (PyCFunction)(void (*)(void))name, convention, NULL}

static PyMethodDef methods[] = {
	METHOD(vocabulary_new, METH_VARARGS),
	METHOD(vocabulary_parse, METH_VARARGS),
	METHOD(vocabulary_size, METH_O),
	METHOD(constraint_new, METH_VARARGS),
	METHOD(constraint_warnings, METH_O),
	METHOD(matcher_new, METH_O),
	METHOD(matcher_clone, METH_O),
	METHOD(matcher_fill, METH_FASTCALL),
	METHOD(matcher_accept, METH_FASTCALL),
	METHOD(matcher_validate, METH_VARARGS),
	METHOD(matcher_rollback, METH_VARARGS),
	METHOD(matcher_forced, METH_O),
	METHOD(matcher_is_complete, METH_O),
	METHOD(matcher_is_done, METH_O),
	METHOD(fill_batch, METH_VARARGS),
	{0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "flangeway._native", .m_methods = methods};

#define ADD_LANGUAGE(name) PyModule_AddIntConstant(module, #name, FLANGEWAY_##name)

PyMODINIT_FUNC PyInit__native(void) {
	PyObject *module = PyModule_Create(&definition);
	if (module && (ADD_LANGUAGE(JSON_SCHEMA) || ADD_LANGUAGE(REGEX) || ADD_LANGUAGE(GBNF) || ADD_LANGUAGE(LARK) || ADD_LANGUAGE(STRUCTURAL_TAG))) {
		Py_CLEAR(module);
	}
	return module;
}
