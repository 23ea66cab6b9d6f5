/* Mapping a file, and walking its text. */
#include "corpus/files/input.h"

#include "base/file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_SHOWN = 40 };

static void unmap(void *object)
{
    const tramp_span *mapping = object;
    munmap((void *)mapping->at, tramp_span_size(*mapping));
}

/* Private and writable, since libelf updates a section's header when it decompresses the section. */
static bool map(tramp_input *input, size_t size)
{
    int descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return TRAMP_FAIL_IN(input, "cannot open it: %s", strerror(errno));
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
    int failure = errno;
    close(descriptor);
    if (bytes == MAP_FAILED)
        return TRAMP_FAIL_IN(input, "cannot map its %zu bytes: %s", size, strerror(failure));
    input->contents = (tramp_span){bytes, bytes + size};
    tramp_arena_defer(input->arena, unmap, tramp_copy(input->arena, &input->contents, sizeof input->contents));
    return true;
}

bool tramp_input_open(tramp_arena *arena, const char *path, tramp_input *input, tramp_error *error)
{
    *input = (tramp_input){.path = path, .arena = arena, .error = error};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        size_t size = 0;
        const char *text = tramp_read_text(arena, path, TRAMP_LARGEST_OTHER_FILE, &size, error);
        if (text)
            input->contents = (tramp_span){text, text + size};
        return text != NULL;
    }
    uint64_t size = (uint64_t)status.st_size;
    if (size <= TRAMP_LARGEST_ELF_FILE && !map(input, size))
        return false;
    uint64_t limit =
        size > TRAMP_LARGEST_ELF_FILE || tramp_input_is_elf(input) ? TRAMP_LARGEST_ELF_FILE : TRAMP_LARGEST_OTHER_FILE;
    return size <= limit || TRAMP_FAIL_IN(input, "it is larger than the limit of %" PRIu64 " MiB", limit >> 20);
}

bool tramp_input_is_elf(const tramp_input *input)
{
    return tramp_span_size(input->contents) >= SELFMAG && memcmp(input->contents.at, ELFMAG, SELFMAG) == 0;
}

bool tramp_input_decode(tramp_input *input)
{
    tramp_span text = input->contents;
    if (!tramp_span_take(&text, "\xff\xfe") && !tramp_span_take(&text, "\xfe\xff"))
        return true;
    char *from = (char *)input->contents.at;
    size_t left = tramp_span_size(input->contents);
    size_t room = left / 2 * 3;
    char *decoded = TRAMP_NEW(input->arena, char, room);
    char *to = decoded;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return TRAMP_FAIL_IN(input, "cannot convert it from UTF-16: %s", strerror(errno));
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    if (left)
        return TRAMP_FAIL_IN(input, "it starts as UTF-16, but byte %td is not", from - input->contents.at);
    input->contents = (tramp_span){decoded, to};
    return true;
}

tramp_span tramp_input_text(const tramp_input *input)
{
    tramp_span text = input->contents;
    tramp_span_take(&text, "\xef\xbb\xbf");
    return text;
}

/* A line ends with LF, CRLF or a lone CR. */
static bool ends_line(const char *at, const char *end)
{
    return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

size_t tramp_input_line_number(const tramp_input *input, const char *at)
{
    size_t line = 1;
    for (const char *c = input->contents.at; c < at; c++)
        line += ends_line(c, input->contents.end);
    return line;
}

const char *tramp_input_place(const tramp_input *input, const char *at)
{
    const char *first = tramp_input_text(input).at;
    const char *start = at;
    while (start > first && !ends_line(start - 1, input->contents.end))
        start--;
    return tramp_format(input->arena, "%s:%zu:%td", input->path, tramp_input_line_number(input, at), at - start + 1);
}

const char *tramp_span_show(tramp_arena *arena, tramp_span span)
{
    const char *shown = "";
    size_t size = tramp_span_size(span);
    for (size_t i = 0; i < size && i < LONGEST_SHOWN; i++) {
        unsigned char c = (unsigned char)span.at[i];
        shown = tramp_format(arena, c >= ' ' && c <= '~' ? "%s%c" : "%s\\x%02x", shown, c);
    }
    return size ? tramp_format(arena, "'%s%s'", shown, size > LONGEST_SHOWN ? "..." : "") : "nothing";
}

static void skip_space(tramp_span *text)
{
    while (text->at < text->end && tramp_is_space(*text->at))
        text->at++;
}

tramp_span tramp_span_trim(tramp_span span)
{
    skip_space(&span);
    while (span.end > span.at && tramp_is_space(span.end[-1]))
        span.end--;
    return span;
}

tramp_span tramp_span_line(tramp_span *text)
{
    tramp_span line = {text->at, text->at};
    while (line.end < text->end && !ends_line(line.end, text->end))
        line.end++;
    text->at = line.end + (line.end < text->end);
    return tramp_span_trim(line);
}

tramp_span tramp_span_word(tramp_span *text)
{
    tramp_span word = {text->at, text->at};
    while (word.end < text->end && !tramp_is_space(*word.end))
        word.end++;
    text->at = word.end;
    skip_space(text);
    return word;
}

bool tramp_span_take(tramp_span *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (tramp_span_size(*text) < length || strncasecmp(text->at, prefix, length) != 0)
        return false;
    text->at += length;
    return true;
}

bool tramp_span_hex(tramp_span digits, uint64_t *value)
{
    *value = 0;
    for (const char *c = digits.at; c < digits.end; c++) {
        int digit = tramp_hex_digit(*c);
        if (digit < 0 || *value >> 60)
            return false;
        *value = *value << 4 | (unsigned)digit;
    }
    return digits.at < digits.end;
}
