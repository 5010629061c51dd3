// scripts/nightly on a scratch repository. Nothing is compiled: each night's build is this one,
// with its solver behind a script that puts given times, and perhaps another hash, into the record.
#include "verify/tests/harness/support.h"

#include "verify/system/files.h"

#define NIGHT NIGHTLY, "--source=.", "--home=home", "--prebuilt=built", "--verify=bits.ini"
#define TIMED NIGHT, "--speed=speed.ini"
#define UNTIMED NIGHT, "--speed=none"
#define ACCEPT NIGHTLY, "accept", "--home", "home"
#define SHELL(code, ...) RUN(code, "bash", "-ec", __VA_ARGS__)

static void commit(const char *subject, double reconstruction, const char *edit) {
    write_file("built/libexec/lockstep/solver-flat-cpu",
               "#!/bin/sh\n"
               "if [ -n \"$GATE\" ]; then echo $$ >\"$GATE\"; exec sleep 600; fi\n"
               "'" BUILD_FOLDER "/libexec/lockstep/solver-flat-cpu' \"$@\" || exit\n"
               "jq 'def t(s): {seconds_per_step: s, step_quantiles: {lower_quartile: s}};\n"
               "    . + t(%g + 0.001) | .kernels = {reconstruction: t(%g), flux: t(0.001)} | %s' "
               "\"$2/run.json\" >\"$2/edited\" && mv \"$2/edited\" \"$2/run.json\"\n",
               reconstruction, reconstruction, edit);
    RUN(0, "chmod", "+x", "built/libexec/lockstep/solver-flat-cpu");
    RUN(0, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c",
        "commit.gpgsign=false", "commit", "--allow-empty", "-m", subject);
}

static void set_up_project(void) {
    const char *script =
        "git init -q . && mkdir -p built/{bin,libexec/lockstep} && ln -s \"$0/share\" built &&"
        "ln -s \"$0/bin/lockstep\" built/bin && ln -s \"$0\"/libexec/lockstep/{launch,pin} "
        "built/libexec/lockstep";
    SHELL(0, script, BUILD_FOLDER);
    write_file("bits.ini", "[bits]\n" TINY_PROBLEM "repeats = 2\n");
    write_file("speed.ini", "[speed]\n" TINY_PROBLEM "instruments.ceilings = no\nrepeats = 5\n");
    commit("Start", 0.002, ".");
}

static void the_trend_names_the_commit_that_changed_speed(void **) {
    set_up_project();
    RUN(4, TIMED);
    expect_in_file("stdout", "Night 1: no baseline");
    RUN(255, TIMED, "--bisect", "speed"); // nothing to compare with
    RUN(0, ACCEPT, "--reason", "the <first>", "--by", "tester");
    expect_in_file("home/trend.html", "by tester at 20");
    expect_in_file("home/trend.html", "the &#60;first&#62;");

    commit("Slow \"it\" <down>", 0.003, ".");
    RUN(1, TIMED, "--quiet", "--keep", "1");
    expect_in_file("stdout", "Night 2: slower");
    expect_in_file("stdout", "reconstruction +50.0 %; blamed on reconstruction) at commit ");
    expect_in_file("home/trend.html", " Slow &#34;it&#34; &#60;down&#62;.");
    expect_in_file("home/trend.csv", "\"reconstruction\",0.003,1.5,1.5,1.5,1.5,1.5,1.5\n");
    expect_in_file("home/trend.csv", "\"reconstruction\",0.002,,,,,,\n");
    SHELL(0, "[[ ! -e $(echo home/nights/000001-*)/speed && -d home/latest/speed ]]");
    RUN(1, TIMED, "--bisect", "speed");
    RUN(1, LOCKSTEP, "history", "home");
    expect_in_file("stdout", "Night 2: slower");
}

static void the_trend_names_the_commits_that_changed_bits(void **) {
    set_up_project();
    RUN(4, UNTIMED);
    RUN(0, ACCEPT, "--reason", "first");
    RUN(0, UNTIMED, "--quiet");
    assert_int_equal(count_in_file("stdout", "\n"), 0);
    commit("Change nothing", 0.002, ".");
    RUN(0, UNTIMED, "--bisect", "bits");
    commit("Crash", 0.002, "error");
    RUN(125, UNTIMED, "--bisect", "bits");
    RUN(1, UNTIMED, "--bisect", "failure");
    commit("Round otherwise", 0.002, ".state_hash = \"0\" * 32");
    RUN(1, UNTIMED, "--bisect", "bits");
    RUN(1, UNTIMED);
    expect_in_file("stdout", "Night 3: differs");
    expect_in_file("stdout", "in the 3 commits after ");
    expect_in_file("home/trend.html", "git bisect run scripts/nightly --bisect bits");
    RUN(2, ACCEPT);
    RUN(0, ACCEPT, "--reason", "intended");
    RUN(0, UNTIMED);
    assert_int_equal(count_in_file("home/trend.html", "Bits changed in"), 1);
}

static void a_night_that_is_cut_short_costs_no_other(void **) {
    set_up_project();
    // The first run hangs in its solver while the second is tried, and is then killed.
    const char *script =
        "GATE=$PWD/gate \"$@\" >first & until [[ -s gate ]]; do kill -0 $!; sleep 0.05; done;"
        "\"$@\" || echo \"second $?\"; kill -KILL $!;"
        "flock --wait 60 home/nightly.lock true; ! kill -0 \"$(<gate)\"";
    SHELL(0, script, "bash", UNTIMED);
    expect_in_file("stdout", "second 4");
    expect_in_file("stderr", "another run is at work");
    SHELL(4, "GATE=$PWD/gate \"$@\" --time-limit 2s", "bash", UNTIMED);
    expect_in_file("stdout", "timed out");
    RUN(2, ACCEPT, "--reason", "too early");
    // There is no CMake project here.
    RUN(3, NIGHTLY, "--source=.", "--home=home");
    RUN(4, UNTIMED);
    expect_in_file("home/trend.csv", "\"killed\"");
    expect_in_file("home/trend.csv", "\"timed out\"");
    expect_in_file("home/trend.html", "The build failed");
    SHELL(0, "echo '{' >\"$(echo home/nights/000001-*)/night.json\"");
    RUN(4, LOCKSTEP, "history", "home");
    expect_in_file("stdout", "unreadable");
    expect_in_file("stdout", "Night 4: no baseline");
}

static void bad_options_touch_nothing(void **) {
    set_up_project();
    RUN(2, UNTIMED, "--time-limit", "90");
    RUN(2, UNTIMED, "--threshold", "0");
    RUN(2, UNTIMED, "--kep", "3");
    RUN(255, UNTIMED, "--kep", "3", "--bisect", "bits");
    assert_false(file_exists(".", "home"));
    RUN(0, "mkdir", "-p", "home/builds/mine");
    RUN(2, UNTIMED);
    expect_in_file("stderr", "not this script's");
    assert_true(file_exists("home/builds", "mine"));
    RUN(2, LOCKSTEP, "history", "home");
    expect_message("holds no nights");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_trend_names_the_commit_that_changed_speed),
        SCRATCH_TEST(the_trend_names_the_commits_that_changed_bits),
        SCRATCH_TEST(a_night_that_is_cut_short_costs_no_other),
        SCRATCH_TEST(bad_options_touch_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
