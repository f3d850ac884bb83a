//! The resolution `dice`.

use serde_json::{Value, json};

use crate::rules::support::checks::chance;
use crate::rules::support::{Folder, Umpire, file, items};

const DICE: &str = "old-world/dice";

fn roll(notation: &str, dice: &[u8]) -> Value {
    Umpire::new().roll(DICE, &json!({"roll": notation}), dice)
}

#[test]
fn each_notation_reads_its_dice() {
    let total = |total| json!({"total": total});
    let successes = |successes| json!({"successes": successes});
    let cases: [(&[&str], &[u8], Value); 19] = [
        (
            &["2d6+1", "2D6 + 1", "1 + 2 d 6", "roll 2d6 plus 1", "２ｄ６＋１", "d6+d6+3−2", "2D6”+1\""],
            &[3, 5],
            total(9),
        ),
        (&["d3", "1D3"], &[3], total(3)),
        (&["d66"], &[4, 2], total(42)),
        (&["d100", "d%"], &[77], total(77)),
        (&["d6x10-2d4", "d6×10 - 2d4", "10xD6-2d4"], &[3, 1, 2], total(27)),
        (&["3d6kh2", "3d6k2", "3d6 keep highest 2", "3d6dl", "3d6, discard the lowest"], &[2, 6, 4], total(10)),
        (&["3d6kl2", "3d6 lowest 2", "3d6 drop highest 1"], &[2, 6, 4], total(6)),
        (&["2d6kh", "2d6 pick the highest"], &[2, 5], total(5)),
        (&["2d6r1", "2d6 rr1", "2d6 re-roll 1s", "2d6 reroll ones", "2d6ro<2", "2d6 reroll 1's"], &[1, 4, 1], total(5)),
        (&["4d6>=4", "4d6 4+", "4d6 on 4+", "4d6 > 3", "4d6≥4", "4d6=>4"], &[1, 4, 3, 6], successes(2)),
        (&["4d6<=3", "4d6<4"], &[1, 4, 3, 2], successes(3)),
        (&["3d6=6", "3d6 6s"], &[6, 5, 6], successes(2)),
        (&["3d6>=4 reroll failed", "3d6 4+ reroll misses", "3d6r<4>=4"], &[3, 4, 1, 6, 2], successes(2)),
        (&["3d6>=5 reroll 1s and 2s", "3d6r1r2>=5", "3d6 reroll 1, 2 5+"], &[2, 3, 1, 5, 1], successes(1)),
        (&["(2d6)<=7", "2d6 total <= 7"], &[3, 4], json!({"total": 7, "successes": 1})),
        (&["d6+1>=5", "(d6+1)>4"], &[3], json!({"total": 4, "successes": 0})),
        (&["artillery", "Artillery die"], &[4], json!({"total": 8, "misfire": false})),
        (
            &["scatter + artillery", "scatter and artillery dice"],
            &[5, 9, 6],
            json!({"total": 0, "misfire": true, "scatter": "hit", "direction": 9}),
        ),
        (&["scatter 2d6", "scatter+2d6"], &[4, 12, 1, 2], json!({"total": 3, "scatter": "arrow", "direction": 12})),
    ];
    for (spellings, dice, outcome) in cases {
        spellings.iter().for_each(|notation| assert_eq!(roll(notation, dice)["outcome"], outcome, "{notation}"));
    }
}

#[test]
fn the_trail_shows_what_was_understood_and_which_dice_counted() {
    let record = roll("4d6r1kh2+3", &[5, 1, 5, 5, 2]);
    assert_eq!(record["summary"], "4d6 (re-rolling each 1, keeping the highest 2) + 3: total 13");
    let results: Vec<_> =
        items(&record["trail"][0]["dice"]).iter().map(|die| die["result"].as_str().unwrap()).collect();
    assert_eq!(results, ["rolled", "rerolled", "rolled", "dropped", "dropped"]);
    assert_eq!(roll("2d6>4", &[5, 4])["summary"], "2d6: 1 success on 5 or more");
}

#[test]
fn the_odds_are_the_known_ones() {
    let cases = [
        ("2d6+1", "total", json!(8), 1.0 / 6.0),
        ("10d6>=4", "successes", json!(5), 252.0 / 1024.0),
        ("(2d6)<=7", "successes", json!(1), 21.0 / 36.0),
        ("4d6 drop lowest", "total", json!(18), 21.0 / 1296.0),
        ("d6>=3 reroll 1s", "successes", json!(1), 7.0 / 9.0),
        ("d66", "total", json!(35), 1.0 / 36.0),
        ("scatter", "scatter", json!("hit"), 1.0 / 3.0),
        ("2 artillery", "misfire", json!(true), 11.0 / 36.0),
        ("1000d6>=4", "successes", json!(500), 0.025_225_018_178),
    ];
    for (notation, field, value, known) in cases {
        let odds = Umpire::new().ask(&format!("{DICE}/odds"), json!({"input": {"roll": notation}})).ok();
        assert!((chance(&odds["odds"][field], &value) - known).abs() < 1e-9, "{notation}");
    }
}

#[test]
fn what_is_ambiguous_or_past_a_limit_is_refused_with_its_cure() {
    let cases = [
        ("2d6<=7", "in brackets"),
        (
            "2d6 7+",
            "No face of a d6 passes this, and it tests each die. To test the total, put the dice in brackets, as in `(2d6)>=7`",
        ),
        ("10d6+1>=4", "each die or the total"),
        ("2d6 reroll failed", "its own target"),
        ("3d6 keep 2", "keep highest 2"),
        ("3d6kh4", "from 1 to 3"),
        ("3d6dl3", "from 1 to 3"),
        ("3d6 kh kl", "twice"),
        ("2d6r7", "from 1 to 6"),
        ("2d6 reroll", "which dice"),
        ("1001d6", "from 1 to 1000"),
        ("0d6", "from 1 to 1000"),
        ("d1", "from 2 to 100"),
        ("d99999999999", "from 2 to 100"),
        ("2d", "sides"),
        ("2d66", "one at a time"),
        ("scatter+scatter", "one scatter die"),
        ("3d6!", "\"!\" is not understood"),
        ("2d6+", "ends too soon"),
        ("(2d6", "ends too soon"),
        ("7", "no dice"),
        ("d6+d6+d6+d6+d6+d6+d6+d6+d6+d6+d6", "up to 10 parts"),
    ];
    for (notation, cure) in cases {
        Umpire::new().ask(DICE, json!({"input": {"roll": notation}})).refused("/input/roll", cure);
    }
}

#[test]
fn every_ruleset_has_it_unless_its_file_has_its_own() {
    assert!(
        Umpire::new().rulesets().iter().all(|one| one["resolutions"]["dice"]["example"]["input"]["roll"] == "2d6+1")
    );
    let folder = Folder::new();
    folder
        .write("sniping", &file("tests/stored/rulesets/sniping.toml").replace(r#"name = "snipe""#, r#"name = "dice""#));
    let own = &Umpire::with(&folder).describe("sniping")["resolutions"];
    assert!(
        own.as_object().unwrap().len() == 1 && own["dice"]["input_schema"]["properties"]["shots"].is_object(),
        "{own}"
    );
}
