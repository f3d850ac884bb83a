//! What a page puts first.

use crate::games::showing::{Figure, Showing};

pub const SHOWING: Showing = Showing {
    usual_fields: &["name", "wound"],
    leads: &[
        (
            &["charge-test"],
            &[
                Figure::plain("contact"),
                Figure::of("charger", "chargers_routed"),
                Figure::of("target", "targets_routed"),
            ],
        ),
        (
            &["clash"],
            &[
                Figure::plain("result"),
                Figure::of("defender", "defender_wound"),
                Figure::of("defender", "defenders_killed"),
                Figure::of("attacker", "attacker_wound"),
                Figure::of("attacker", "attackers_killed"),
            ],
        ),
        (&["damage"], &[Figure::of("defender", "defender_wound"), Figure::of("defender", "killed")]),
        (&["disengage"], &[Figure::of("fighter", "disengaged")]),
        (&["morale-check"], &[Figure::of("fighter", "passed"), Figure::of("fighter", "routed")]),
        (
            &["mystic-action"],
            &[Figure::of("caster", "success"), Figure::of("target", "target_wound"), Figure::of("target", "killed")],
        ),
        (
            &["shoot"],
            &[
                Figure::of("attacker", "hit"),
                Figure::of("defender", "defender_wound"),
                Figure::of("defender", "killed"),
            ],
        ),
    ],
};
