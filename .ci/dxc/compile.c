/* Compiles many HLSL entry points with one load of dxcompiler.dll.
 *
 * Each line of input is the arguments of one compilation, with the file first. Each answer is
 * "ok" or "error", then DXC's messages, then a form feed. */

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

typedef struct Object Object;

typedef struct {
    void *query, *add_reference;
    ULONG (*release)(Object *);
} Counted;

typedef struct {
    const void *bytes;
    SIZE_T size;
    UINT encoding;
} Buffer;

/* The leading methods of IDxcCompiler3, IDxcResult and IDxcBlob. */
typedef union {
    Counted counted;
    struct {
        Counted counted;
        HRESULT (*compile)(Object *, const Buffer *, wchar_t **, UINT32, void *, const GUID *, Object **);
    } compiler;
    struct {
        Counted counted;
        HRESULT (*status)(Object *, HRESULT *);
        void *code;
        HRESULT (*messages)(Object *, Object **);
    } result;
    struct {
        Counted counted;
        const char *(*bytes)(Object *);
        SIZE_T (*size)(Object *);
    } blob;
} Methods;

struct Object {
    const Methods *methods;
};

typedef HRESULT (*Factory)(const GUID *, const GUID *, Object **);

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "cannot %s\n", what);
        exit(2);
    }
}

static GUID guid(const wchar_t *text) {
    GUID parsed;
    require(SUCCEEDED(IIDFromString(text, &parsed)), "parse a GUID");
    return parsed;
}

static Buffer read_file(const wchar_t *path) {
    FILE *file = _wfopen(path, L"rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "open a shader");
    SIZE_T size = (SIZE_T)ftell(file);
    void *bytes = malloc(size + 1);
    rewind(file);
    require(bytes && fread(bytes, 1, size, file) == size, "read a shader");
    fclose(file);
    return (Buffer){bytes, size, CP_UTF8};
}

static void compile(Object *compiler, wchar_t **arguments, UINT32 count) {
    Buffer source = read_file(arguments[0]);
    GUID result_id = guid(L"{58346CDA-DDE7-4497-9461-6F87AF5E0659}");
    Object *result = NULL, *messages = NULL;
    HRESULT status = compiler->methods->compiler.compile(compiler, &source, arguments, count, NULL, &result_id, &result);
    if (result) {
        result->methods->result.status(result, &status);
        result->methods->result.messages(result, &messages);
        result->methods->counted.release(result);
    }
    printf("%s\n", SUCCEEDED(status) ? "ok" : "error");
    if (messages) {
        printf("%.*s", (int)messages->methods->blob.size(messages), messages->methods->blob.bytes(messages));
        messages->methods->counted.release(messages);
    }
    printf("\f");
    fflush(stdout);
    free((void *)source.bytes);
}

int main(void) {
    HMODULE library = LoadLibraryW(L"dxcompiler.dll");
    require(library != NULL, "load dxcompiler.dll");
    Factory create = (Factory)(void (*)(void))GetProcAddress(library, "DxcCreateInstance");
    GUID class_id = guid(L"{73E22D93-E6CE-47F3-B5BF-F0664F39C1B0}");
    GUID interface_id = guid(L"{228B4687-5A6A-4730-900C-9702B2203F54}");
    Object *compiler = NULL;
    require(create && SUCCEEDED(create(&class_id, &interface_id, &compiler)), "make a compiler");

    wchar_t line[4096];
    while (fgetws(line, ARRAYSIZE(line), stdin)) {
        wchar_t *arguments[32], *rest = NULL;
        UINT32 count = 0;
        while (count < ARRAYSIZE(arguments) && (arguments[count] = wcstok_s(count ? NULL : line, L" \r\n", &rest))) {
            count++;
        }
        require(count > 0, "read an empty line");
        compile(compiler, arguments, count);
    }
    return 0;
}
