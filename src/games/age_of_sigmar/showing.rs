//! What a page puts first.

use crate::games::showing::{Figure, Showing};

pub const SHOWING: Showing = Showing {
    usual_fields: &["name", "ward", "charged", "all_out_attack", "all_out_defence"],
    leads: &[
        (
            &["clash"],
            &[
                Figure::of("defender", "casualties"),
                Figure::of("defender", "destroyed"),
                Figure::of("attacker", "damage_dealt"),
                Figure::of("attacker", "attacker_casualties"),
            ],
        ),
        (
            &["shoot"],
            &[
                Figure::of("defender", "casualties"),
                Figure::of("defender", "destroyed"),
                Figure::of("attacker", "damage_dealt"),
                Figure::of("attacker", "hits"),
            ],
        ),
        (
            &["mortal-damage"],
            &[Figure::of("unit", "casualties"), Figure::of("unit", "destroyed"), Figure::plain("damage_dealt")],
        ),
        (&["spell"], &[Figure::of("caster", "success"), Figure::plain("result")]),
    ],
};
