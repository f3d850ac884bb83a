//! What a page puts first.

use crate::games::showing::{Figure, Showing};

pub const SHOWING: Showing = Showing {
    usual_fields: &["hits", "suppressed"],
    leads: &[
        (&["air-strike"], &[Figure::of("defender", "defender_hits"), Figure::of("element", "activated")]),
        (&["barrage"], &[Figure::of("defender", "defender_hits"), Figure::of("defender", "defenders_removed")]),
        (
            &["clash"],
            &[
                Figure::plain("result"),
                Figure::of("defender", "defenders_routed"),
                Figure::of("attacker", "attackers_routed"),
            ],
        ),
        (&["firefight"], &[Figure::of("defender", "defender_hits"), Figure::of("attacker", "attacker_hits")]),
        (&["overrun"], &[Figure::of("defender", "hits")]),
    ],
};
