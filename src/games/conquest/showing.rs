//! What a page puts first.

use crate::games::showing::{Figure, Showing};

pub const SHOWING: Showing = Showing {
    usual_fields: &["name", "type", "inspired", "charged", "characters"],
    leads: &[
        (
            &["aura-of-death", "clash", "impact", "overrun", "trample", "volley"],
            &[
                Figure::of("defender", "broken"),
                Figure::of("defender", "total_wounds"),
                Figure::of("defender", "stands_lost"),
                Figure::of("defender", "destroyed"),
            ],
        ),
        (
            &["engagement"],
            &[
                Figure::of("defender", "broken"),
                Figure::of("attacker", "attacker_broken"),
                Figure::of("defender", "stands_lost"),
                Figure::of("attacker", "attacker_stands_lost"),
                Figure::of("defender", "broken_in_round").by("broken by round"),
                Figure::of("defender", "destroyed_in_round").by("destroyed by round"),
                Figure::of("attacker", "attacker_destroyed_in_round").by("destroyed by round"),
            ],
        ),
        (
            &["combat-reform", "withdraw"],
            &[
                Figure::of("regiment", "clean"),
                Figure::of("regiment", "total_wounds"),
                Figure::of("regiment", "stands_lost"),
                Figure::of("regiment", "broken"),
            ],
        ),
        (&["rally"], &[Figure::of("regiment", "rallied")]),
        (
            &["spell"],
            &[
                Figure::plain("cast"),
                Figure::of("target", "total_wounds"),
                Figure::of("target", "stands_lost"),
                Figure::of("target", "broken"),
            ],
        ),
    ],
};
