/* The meters' graph of frame times. */
#include "emu/app/window/frame_graph.h"
#include "tests/support/suite.h"

enum { FRAME_CYCLES = 900900 };

/* A letter for each frame: F has a flip, and MPE 2 works for half of each. */
static void play(frame_graph *graph, aries_report *report, const char *frames)
{
    for (; *frames; frames++) {
        report->frames++;
        report->flips += *frames == 'F';
        report->cycles += FRAME_CYCLES;
        report->cores[2].working += FRAME_CYCLES / 2;
        frame_graph_add(graph, report);
    }
}

static const frame_column *column_back(const frame_graph *graph, int frames)
{
    return &graph->columns[FRAME_GRAPH_COLUMNS - 1 - frames];
}

START_TEST(a_slow_picture_is_as_high_as_it_is_long_and_has_its_own_colour)
{
    frame_graph graph = {0};
    aries_report report = {.mhz = 54};
    play(&graph, &report, "-F-F-F-F---F");
    ck_assert_double_eq_tol(graph.last_milliseconds, 66.7, 0.1);
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, FRAME_GRAPH_COLUMNS, FRAME_GRAPH_HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    frame_graph_draw(&graph, renderer, (SDL_Point){0, 0}, (SDL_Color){0, 255, 0, 255}, (SDL_Color){255, 0, 0, 255});
    SDL_RenderPresent(renderer);
    static const struct {
        int back, height; /* in frames, and in quarters of one */
        uint32_t colour;
    } dots[] = {{2, 7, 0xff0000}, {2, 15, 0x6e0000}, {5, 3, 0x00ff00}, {5, 7, 0x006e00}, {5, 10, 0}, {20, 1, 0}};
    for (int i = 0; i < COUNT(dots); i++) {
        int y = FRAME_GRAPH_HEIGHT - dots[i].height * FRAME_GRAPH_HEIGHT / 16;
        uint32_t dot = ((uint32_t *)surface->pixels)[(y + 1) * FRAME_GRAPH_COLUMNS - 1 - dots[i].back];
        ck_assert_uint_eq(dot & 0xfcfcfc, dots[i].colour & 0xfcfcfc);
    }
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
}
END_TEST

START_TEST(a_still_screen_shows_each_frames_work_and_a_jump_empties_the_graph)
{
    frame_graph graph = {0};
    aries_report report = {.mhz = 54};
    play(&graph, &report, "-F-----------------------------------");
    for (int back = 0; back < 36; back++)
        ck_assert(column_back(&graph, back)->frames == 1 && column_back(&graph, back)->work == 0.5F);
    report = (aries_report){.mhz = 54};
    play(&graph, &report, "-F");
    ck_assert(column_back(&graph, 0)->frames == 1 && !column_back(&graph, 1)->frames);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frame graph");
    TCase *tests = suite_case(suite, "frame graph");
    tcase_add_test(tests, a_slow_picture_is_as_high_as_it_is_long_and_has_its_own_colour);
    tcase_add_test(tests, a_still_screen_shows_each_frames_work_and_a_jump_empties_the_graph);
    return suite;
}
