use super::raft;

#[test]
fn a_grid_gives_the_exact_odds_at_every_point() {
    let sandbox = raft("risk", "");
    sandbox.study("sweep", "--over params.risk=0.1..0.3 --over voyage.miles=1,2,4 --trials 20000").success();
    let table = sandbox.csv("out/sweep.csv");
    assert_eq!(table.columns[..7], ["params.risk", "voyage.miles", "variant", "metric", "mean", "ci_low", "ci_high"]);
    let sinkings = table.matching(&[("metric", "sunk")]);
    assert_eq!(sinkings.len(), 9);
    for row in sinkings {
        row.is_near("mean", 1.0 - (1.0 - row.number("params.risk")).powf(row.number("voyage.miles")));
    }
    sandbox.drew("sweep.png");
}

#[test]
fn a_point_is_the_run_that_set_gives() {
    let sandbox = raft("risk", "variants.usual = {}\nvariants.harsh.params.risk = 0.5\n");
    let swept = sandbox.study("sweep", "--over params.catch=1d6..3d6 --trials 5000 --seed 9 --metric fish").success();
    swept.says("Under usual, fish rises from 3.").says("as params.catch goes from 1d6 to 3d6");
    sandbox.drew("sweep.png");
    sandbox.study("run", "--set params.catch=3d6 --trials 5000 --seed 9 --no-charts").success();
    let sweep = sandbox.csv("out/sweep.csv");
    for run in sandbox.csv("out/summary.csv").rows {
        let point =
            sweep.row(&[("params.catch", "3d6"), ("variant", run.text("variant")), ("metric", run.text("metric"))]);
        assert!(["mean", "ci_low", "ci_high"].iter().all(|column| point.text(column) == run.text(column)), "{run:?}");
    }
}

#[test]
fn the_values_lie_over_a_variant_that_is_named_and_a_turn_in_the_response_is_told() {
    let sandbox = raft("risk + abs(x) / 4", "params.x = 0\nvariants.usual = {}\nvariants.harsh.params.x = 3\n");
    let swept = sandbox.study("sweep", "--over params.x=-2..2 --variant harsh --trials 5000 --no-charts").success();
    assert_eq!(swept.says("sunk dips to").says("at params.x = 0").stderr, "");
    sandbox.csv("out/sweep.csv").row(&[("params.x", "1"), ("metric", "sunk")]).is_near("mean", 0.35);
    let hidden = sandbox.study("sweep", "--over params.x=-2..2 --trials 10 --no-charts").success();
    assert!(hidden.stderr.contains("hidden by variant `harsh`"));
}

#[test]
fn an_outcome_of_one_point_is_a_metric_of_all() {
    let sandbox = raft("0", "rules.mutiny = { on = 'dawn', do = '0' }\n");
    sandbox.study("sweep", "--over rules.mutiny.do=0,end(seized) --trials 10 --no-charts").success();
    let table = sandbox.csv("out/sweep.csv");
    let seized: Vec<_> = table.matching(&[("metric", "seized")]).iter().map(|row| row.number("mean")).collect();
    assert_eq!(seized, [0.0, 1.0]);
}

#[test]
fn merged_shards_are_the_whole_sweep() {
    let sandbox = raft("risk", "");
    let sweep = |more: &[&str]| {
        let flags =
            ["sweep", "scenario.toml", "--over", "params.risk=0.1..0.3", "--metric", "hull", "--trials", "1001"];
        sandbox.evenkeel(&[&flags, more].concat()).success()
    };
    sweep(&["--out", "whole", "--threads", "1"]);
    for part in ["3/3", "1/3", "2/3"] {
        sweep(&["--out", "parts", "--shard", part]);
    }
    sandbox.evenkeel(&["merge", "parts", "--out", "merged"]).success();
    assert!(sandbox.files("merged") == sandbox.files("whole"));
    sweep(&["--out", "parts", "--shard", "2/3", "--over", "voyage.miles=1"]);
    sandbox.evenkeel(&["merge", "parts"]).refused("grid");
}

#[test]
fn shards_of_a_swept_file_that_has_changed_do_not_merge() {
    let sandbox = raft("risk", "");
    for (part, quality) in [("1/2", 1), ("2/2", 2)] {
        sandbox.write("mine.toml", format!("defaults.ship.quality = {quality}"));
        sandbox.study("sweep", &format!("--over ruleset=core,./mine.toml --trials 10 --shard {part}")).success();
    }
    sandbox.evenkeel(&["merge", "out"]).refused("does not belong");
}

#[test]
fn a_bad_point_or_a_huge_grid_is_refused_before_any_is_played() {
    let sandbox = raft("risk", "");
    let refused = |flags: &str, words| sandbox.study("sweep", &format!("{flags} --trials 1e12")).refused(words);
    refused("--over params.catch=1d6,2d6,tuna", "params.catch=tuna");
    refused("--over params.rsik=1,2", "`risk`");
    refused("--over params.risk=0,1 --metric snuk", "`sunk`");
    refused("--over params.risk=0..1:0.001 --over voyage.miles=1..1000", "1,001,000 runs").refused("would take about");
    assert!(!sandbox.path("out").exists());
}
