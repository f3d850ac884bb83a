//! A regiment as one line.

use serde_json::{Value, json};

use super::{army_list, clash};
use crate::rules::support::{CLASH, Reply, Umpire, items, with};

fn read(umpire: &Umpire, regiment: Value) -> Reply {
    umpire.ask("conquest-2025/new-round", json!({"input": {"regiment": regiment}}))
}

fn understood(umpire: &Umpire, regiment: Value) -> Value {
    read(umpire, regiment).ok()["input"]["regiment"].take()
}

#[test]
fn a_line_is_read_as_people_type_it() {
    let umpire = Umpire::new();
    let object = json!({"stands": 3, "clash": 3, "attacks": 5, "wounds": 4, "resolve": 3, "defence": 3, "special_rules": ["Cleave 2", "Shield"]});
    let same = [
        "3 stands C3 A5 W4 R3 D3, Cleave 2, Shield",
        " 3 Stands c3 a5 w4 r3 d3 cleave(2); shield. ",
        "3x C3A5W4R3D3,Cleave 2,Shield,",
        "x3 C:3 A=5 W 4 / R3 | D3\nCleave 2\r\nShield",
        "Cleave 2, Shield 3\u{a0}stands, Clash 3, Attacks 5, Wounds 4, Resolve 3, Defense 3, M- E–",
        "stands: 3 D3 R3 W4 A5 Cleave 2 C3 Shield",
    ];
    for line in same {
        assert_eq!(understood(&umpire, line.into()), understood(&umpire, object.clone()), "{line}");
    }
    let more = [
        (
            "Men-At-Arms: heavy infantry 3 stands R-",
            json!({"name": "Men-At-Arms", "class": "heavy", "type": "infantry", "resolve": "-"}),
        ),
        ("Flury, 3 stands", json!({"special_rules": ["Flury"]})),
        ("Shield Maidens: 3 stands", json!({"name": "Shield Maidens"})),
        ("Steel Legion 3 stands", json!({"name": "Steel Legion"})),
        ("Squad 1: 3 stands", json!({"name": "Squad 1"})),
        ("Heavy Horse, 3 stands, cavalry", json!({"name": "Heavy Horse", "type": "cavalry"})),
        (
            "3 stands 2 engaged 1 wound taken broken now inspired",
            json!({"engaged_stands": 2, "wounds_taken": 1, "broken": true, "inspired": true}),
        ),
        (
            "3 stands, Inspired, Advanced Infantry Training",
            json!({"special_rules": ["Inspired", "Advanced Infantry Training"]}),
        ),
        ("3 stands, using Blessed", json!({"special_rules": ["Blessed"], "active_rules": ["Blessed"]})),
        ("3 stands, Heavy Armour", json!({"special_rules": ["Heavy Armour"]})),
    ];
    for (line, object) in more {
        assert_eq!(understood(&umpire, line.into()), understood(&umpire, with(object, json!({"stands": 3}))), "{line}");
    }
}

#[test]
fn each_real_profile_is_the_same_as_a_line() {
    let umpire = Umpire::new();
    for profile in army_list() {
        let mut object = understood(&umpire, with(profile, json!({"stands": 2})));
        let figures = ["march", "volley", "clash", "attacks", "wounds", "resolve", "defence", "evasion"].map(|name| {
            format!("{}{}", &name[..1], object[name].as_i64().map_or("-".into(), |value| value.to_string()))
        });
        let text = |field: &Value| field.as_str().unwrap().to_owned();
        let rules: Vec<String> = items(&object["special_rules"]).iter().map(text).collect();
        let [name, class, kind] = ["name", "class", "type"].map(|field| text(&object[field]));
        let line = format!("{name}: 2 stands {class} {kind} {}, {}", figures.join(" "), rules.join(", "));
        object.as_object_mut().unwrap().shift_remove("extras");
        assert_eq!(understood(&umpire, line.as_str().into()), object, "{line}");
    }
}

#[test]
fn a_line_that_could_mean_two_things_is_refused_at_the_line() {
    let umpire = Umpire::new();
    let mistakes = [
        ("3 stands 4 wounds", "`1 wound taken`"),
        ("3 stands C3 C4", "`clash` twice"),
        ("3 stands C3.5", "\".5\""),
        ("3 stands C-1", "\"1\""),
        ("3 stands R3+", "\"+\""),
        ("3 stands S4", "MVCAWRDE"),
        ("3 stands 5 1 3 5 4", "MVCAWRDE"),
        ("3 stands C33", "In this line's `clash`: Found \"33\""),
        ("3 stands, Cleave 200", "In this line's `special_rules`"),
        ("3 stands, Cleave 2 Shield", "cannot be read"),
        ("Steel Legion Flurry, 3 stands", "End a name with a colon"),
        ("Steel Legion broken 3 stands", "End a name with a colon"),
        ("Household Knights cavalry 3 stands", "End a name with a colon"),
        ("Flurry Shield 3 stands", "End a name with a colon"),
        ("C3 Impact x2", "`Impact 2`"),
        ("3 stands, Cleave 2 engaged", "`Cleave 2`"),
    ];
    for (line, cure) in mistakes {
        read(&umpire, line.into()).refused("/input/regiment", cure);
    }
    read(&umpire, "x".repeat(1001).into()).refused("/input/regiment", "up to 1000 characters");
    read(&umpire, 3.into()).refused("/input/regiment", "a line like");
    let others = json!({"other_targets": [{"Defender": "1 stand W1 R1", "engaged_stands": 1}]});
    umpire.ask(CLASH, json!({"input": clash(others)})).refused("/input/other_targets/0/Defender", "`defence`");
}
