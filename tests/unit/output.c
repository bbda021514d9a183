/* Bytes that are copied and bytes that are lent come out in their order. */
#include "io/output.h"
#include "support/unit.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#define SIZE ((size_t)3 << 20)

typedef struct {
    int fd;
    GString *text;
} Drain;

static void *drain(void *data)
{
    Drain *pipe = data;
    char bytes[3001];

    for (ssize_t count; (count = read(pipe->fd, bytes, sizeof bytes)) > 0;)
        g_string_append_len(pipe->text, bytes, count);
    return NULL;
}

static void write_in_pieces(Output *output, Span text, GRand *dice)
{
    while (text.length > 0) {
        Span piece = span_head(text, (size_t)g_rand_int_range(dice, 0, 1500));

        (g_rand_int_range(dice, 0, 4) > 0 ? output_lend : output_write)(output, piece);
        if (g_rand_int_range(dice, 0, 900) == 0)
            output_end_loans(output);
        text = span_skip(text, piece.length);
    }
}

/* A pipe that does not block takes part of a write, and so cuts pieces anywhere. */
TEST(loans_survive_short_writes)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(512);
    g_autofree guint32 *numbers = g_malloc(SIZE);
    g_autoptr(GString) received = g_string_new(NULL);
    g_auto(Output) output;
    pthread_t thread;
    int ends[2];

    for (guint32 i = 0; i < SIZE / sizeof i; i++)
        numbers[i] = i;
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[1], F_SETFL, O_NONBLOCK), 0);

    Drain reading = {ends[0], received};
    assert_int_equal(pthread_create(&thread, NULL, drain, &reading), 0);
    output_init(&output, ends[1], "a pipe");
    write_in_pieces(&output, (Span){(const char *)numbers, SIZE}, dice);
    assert_true(output_flush(&output, NULL));
    close(ends[1]);
    pthread_join(thread, NULL);
    close(ends[0]);
    assert_int_equal(output.size, SIZE);
    assert_true(span_equal((Span){received->str, received->len}, (Span){(char *)numbers, SIZE}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(loans_survive_short_writes)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
