//! What a page puts first.

use crate::games::showing::{Figure, Showing};

pub const SHOWING: Showing = Showing {
    usual_fields: &["name", "troop_type", "equipment", "split_profiles", "characters", "charged"],
    leads: &[
        (
            &["charge-reaction"],
            &[
                Figure::of("charger", "success"),
                Figure::of("defender", "caught"),
                Figure::of("charger", "casualties"),
                Figure::of("defender", "passed"),
            ],
        ),
        (
            &["clash"],
            &[
                Figure::of("defender", "defender_breaks"),
                Figure::of("attacker", "attacker_breaks"),
                Figure::of("defender", "defender_casualties"),
                Figure::of("attacker", "attacker_casualties"),
            ],
        ),
        (
            &["engagement"],
            &[
                Figure::plain("winner"),
                Figure::of("defender", "defender_fate"),
                Figure::of("attacker", "attacker_fate"),
                Figure::of("defender", "defender_casualties"),
                Figure::of("attacker", "attacker_casualties"),
            ],
        ),
        (&["morale-check"], &[Figure::of("unit", "result"), Figure::of("unit", "passed")]),
        (&["pursuit"], &[Figure::of("loser", "caught"), Figure::of("loser", "destroyed")]),
        (
            &["shoot"],
            &[
                Figure::of("defender", "casualties"),
                Figure::of("defender", "panicked"),
                Figure::of("defender", "wounds"),
                Figure::of("attacker", "hits"),
            ],
        ),
        (
            &["spell"],
            &[
                Figure::plain("cast"),
                Figure::of("target", "casualties"),
                Figure::plain("dispelled"),
                Figure::of("caster", "caster_wounds"),
            ],
        ),
    ],
};
