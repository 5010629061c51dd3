#include "solver/foam/lists.h"

#include <byteswap.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void read_text_item(Lexer *lexer, int width, double *values) {
    if (width > 1)
        lexer_expect(lexer, '(');
    for (int at = 0; at < width; at++)
        values[at] = lexer_real(lexer);
    if (width > 1)
        lexer_expect(lexer, ')');
}

ListReader list_begin(Lexer *lexer, int width) {
    ListReader list = {.lexer = lexer, .count = lexer_count(lexer), .width = width};
    int next = lexer_peek(lexer);
    list.uniform = next == '{' && width <= 3;
    list.enclosed = list.count > 0 || next == '(' || list.uniform; // an empty binary list is not
    if (list.enclosed)
        lexer_expect(lexer, list.uniform ? '{' : '(');
    if (list.uniform)
        read_text_item(lexer, width, list.same);
    list.count = lexer_ok(lexer) ? list.count : 0;
    return list;
}

typedef union {
    uint32_t word4;
    uint64_t word8;
    int32_t label4;
    int64_t label8;
    float real4;
    double real8;
    unsigned char bytes[8];
} Binary;

static Binary read_binary(Lexer *lexer, int bytes) {
    Binary value = {.word8 = 0};
    int byte = 0;
    for (int at = 0; at < bytes; at++)
        value.bytes[at] = (unsigned char)(byte = gzgetc(lexer->file));
    if (byte == EOF)
        (void)lexer_fail(lexer, "the file ends within the binary list that starts here");
    if (lexer->encoding.swapped && bytes == 4)
        value.word4 = bswap_32(value.word4);
    else if (lexer->encoding.swapped)
        value.word8 = bswap_64(value.word8);
    return value;
}

void list_reals(ListReader *list, double *values) {
    Lexer *lexer = list->lexer;
    if (list->uniform) {
        memcpy(values, list->same, (size_t)list->width * sizeof *values);
        return;
    }
    if (!lexer->encoding.binary) {
        read_text_item(lexer, list->width, values);
        return;
    }
    for (int at = 0; at < list->width; at++) {
        Binary value = read_binary(lexer, lexer->encoding.scalar_bytes);
        values[at] = lexer->encoding.scalar_bytes == 4 ? value.real4 : value.real8;
        if (!isfinite(values[at]))
            (void)lexer_fail(lexer, "the list that starts here holds a number that is not finite");
    }
}

int64_t list_label(ListReader *list) {
    Lexer *lexer = list->lexer;
    if (lexer->encoding.binary && !list->uniform) {
        Binary value = read_binary(lexer, lexer->encoding.label_bytes);
        return lexer->encoding.label_bytes == 4 ? value.label4 : value.label8;
    }
    double value = list->uniform ? list->same[0] : lexer_real(lexer);
    return (fabs(value) < 1e15 && value == floor(value)) || lexer_unexpected(lexer, "a label")
               ? (int64_t)value
               : 0;
}

bool list_end(ListReader *list) {
    return list->enclosed ? lexer_expect(list->lexer, list->uniform ? '}' : ')')
                          : lexer_ok(list->lexer);
}

static void pass_text_items(Lexer *lexer) {
    for (int depth = 0, character = 0; character != EOF;) {
        character = gzgetc(lexer->file);
        lexer->line += character == '\n';
        depth += (character == '(') - (character == ')');
        if (depth < 0) {
            gzungetc(character, lexer->file);
            return;
        }
    }
}

ListPlace list_pass(Lexer *lexer, int width) {
    lexer_peek(lexer);
    ListPlace place = {.line = lexer->line,
                       .offset = gztell(lexer->file),
                       .encoding = lexer->encoding,
                       .width = width};
    ListReader list = list_begin(lexer, width);
    place.count = list.count;
    if (list.count > 0 && !list.uniform && lexer->encoding.binary)
        gzseek(lexer->file, list.count * width * lexer->encoding.scalar_bytes, SEEK_CUR);
    else if (list.count > 0 && !list.uniform)
        pass_text_items(lexer);
    list_end(&list);
    return place;
}

ListReader list_reopen(const ListPlace *place, Lexer *lexer, Error *error) {
    if (lexer_open(lexer, place->path, error))
        gzseek(lexer->file, place->offset, SEEK_SET);
    lexer->line = place->line;
    lexer->encoding = place->encoding;
    return list_begin(lexer, place->width);
}
