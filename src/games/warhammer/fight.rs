//! Two units strike at each other in order.

use super::attacks::{Fighters, Line};
use super::checked::Checked;
use super::damage::Harm;
use super::group::{Front, Group, Moment};
use super::reaction::Stance;
use super::troops::Facing;
use crate::engine::{Dice, Entry, Flow, Solved, State, Step};

pub const ATTACKER: usize = 0;
pub const DEFENDER: usize = 1;

/// What the attacker and the defender have suffered.
pub type Harms = [Harm; 2];

/// A fight that is under way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fray {
    pub harms: Harms,
    /// The defender's slain as this moment began. The attacker's dice come first, so it needs no such count.
    fallen: i16,
}

pub struct Fight {
    pub units: [Checked; 2],
    /// The defender's side that counts as struck.
    pub facing: Facing,
    fighters: [Fighters; 2],
    /// In the order of their dice.
    groups: Vec<Group>,
    challenge: bool,
}

impl Fight {
    pub fn new(units: [Checked; 2], struck: Facing, first_round: bool) -> Self {
        let facing = units[DEFENDER].facing(struck);
        let own = [Facing::Front, facing];
        let groups = |by: usize| {
            Front { by, unit: &units[by], enemy: &units[1 - by], facing: own[1 - by], first_round }.groups()
        };
        let mut groups: Vec<_> = [ATTACKER, DEFENDER].into_iter().flat_map(groups).collect();
        groups.sort_by_key(|group| group.moment);
        let fighters = [ATTACKER, DEFENDER].map(|side| Fighters::new(&units[side], own[side]));
        Self { units, facing, fighters, groups, challenge: false }
    }

    /// The same fight as a challenge, in which Wounds past a model's last one count.
    pub fn into_challenge(mut self) -> Self {
        for group in &mut self.groups {
            let body = &mut group.strike.damage.body;
            (body.overkill, body.most) = (true, body.most + self.units[group.by].edition.overkill_limit);
        }
        Self { challenge: true, ..self }
    }

    pub fn before(&self) -> Harms {
        self.units.each_ref().map(Harm::before)
    }

    /// The whole fight, with every Wound kept where it fell.
    pub fn run<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Harms> {
        self.close(self.open(flow, true), true, |harms| harms, |harms| *harms)
    }

    /// The side that the last blows strike. The other has suffered all that it will once `open` is done.
    pub fn struck_last(&self) -> usize {
        self.groups.last().map_or(DEFENDER, |group| 1 - group.by)
    }

    /// All but the last blows. Without `exact`, the Wounds on a model that survives may be counted as regained,
    /// which merges more states.
    pub fn open<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, exact: bool) -> Flow<'r, 'a, Fray> {
        let mut flow = flow.step(|(), dice| self.begin(dice).map(|()| Fray { harms: self.before(), fallen: 0 }));
        for (place, pair) in self.groups.windows(2).enumerate() {
            if pair[0].moment == pair[1].moment {
                flow = self.strike(flow, place, exact, |fray| fray);
                continue;
            }
            let alike = self.alike(pair[1].moment, exact);
            let fallen = |harms: Harms| alike[harms[DEFENDER].slain(&self.units[DEFENDER]) as usize];
            flow = self.strike(flow, place, exact, |Fray { harms, .. }| Fray { harms, fallen: fallen(harms) });
            flow = self.tell_losses(flow, place, |fray| fray.harms);
        }
        flow
    }

    /// The last blows. Each pair of harms goes straight through `keep`, as there can be too many pairs to hold.
    /// `kept` gives them back for the trail.
    pub fn close<'r, 'a, T: State>(
        &self,
        flow: Flow<'r, 'a, Fray>,
        exact: bool,
        keep: impl Fn(Harms) -> T,
        kept: impl Fn(&T) -> Harms,
    ) -> Flow<'r, 'a, T> {
        let Some(place) = self.groups.len().checked_sub(1) else { return flow.map(|fray| keep(fray.harms)) };
        self.tell_losses(self.strike(flow, place, exact, |fray| keep(fray.harms)), place, kept)
    }

    /// For each count of the defender's slain, the least that leaves it the same blows at this moment.
    fn alike(&self, moment: Moment, exact: bool) -> Vec<i16> {
        let groups = || self.groups.iter().filter(|group| group.by == DEFENDER && group.moment == moment);
        let blows = |slain: i32| groups().map(move |group| group.number(self.fighters[DEFENDER].line(slain)));
        let mut least = vec![0];
        for slain in 1..=self.units[DEFENDER].block().models {
            let same = !exact && blows(slain).eq(blows(slain - 1));
            least.push(if same { least[least.len() - 1] } else { slain as i16 });
        }
        least
    }

    fn begin(&self, dice: &mut Dice) -> Step<()> {
        for (unit, fighters) in self.units.iter().zip(&self.fighters) {
            dice.relies_on(unit.kind.name());
            if fighters.is_limited() {
                dice.relies_on("support_limited_to_contact");
            }
            if let Some(stance) = unit.profile.stance {
                dice.relies_on(stance.basis());
            }
            if unit.profile.charged && unit.impact_profiles() > 0 && !unit.has_momentum() {
                let text = || format!("No impact hits, as it charged less than {}\"", unit.edition.impact_distance);
                dice.tell(|| Entry::new("impact", unit.side, text()))?;
            }
        }
        if self.units[DEFENDER].stands(Stance::Square) {
            dice.tell(|| Entry::new("square", self.units[DEFENDER].side, "It is a square: every side is its front"))?;
        }
        dice.tell(|| self.order())
    }

    /// Tells the losses of each side that was struck at the moment of the group at `place`.
    fn tell_losses<'r, 'a, T: State>(
        &self,
        flow: Flow<'r, 'a, T>,
        place: usize,
        harms: impl Fn(&T) -> Harms,
    ) -> Flow<'r, 'a, T> {
        let moment = self.groups[place].moment;
        let is_struck = |side: &usize| self.groups.iter().any(|group| group.by != *side && group.moment == moment);
        let struck = [DEFENDER, ATTACKER].into_iter().filter(is_struck);
        struck.fold(flow, |flow, side| flow.tell(|state| harms(state)[side].entry(&self.units[side])))
    }

    fn moments(&self) -> impl Iterator<Item = &[Group]> {
        self.groups.chunk_by(|a, b| a.moment == b.moment)
    }

    fn order(&self) -> Entry {
        let together = |moment: &[Group]| {
            let names: Vec<_> = moment.iter().map(|group| format!("{} ({})", group.name, group.pace)).collect();
            names.join(" together with ")
        };
        let order = self.moments().map(together).collect::<Vec<_>>().join("; then ");
        let title = if self.challenge { "In the challenge, the order" } else { "The order" };
        let order = if order.is_empty() { "nobody has attacks" } else { &order };
        Entry::new("order", self.units[ATTACKER].side, format!("{title} of striking: {order}"))
    }

    /// The blows of the group at `place`. Its unsaved wounds are solved once for each number of blows, and their
    /// damage once for each state of the model that they fall on first.
    fn strike<'r, 'a, T: State>(
        &self,
        flow: Flow<'r, 'a, Fray>,
        place: usize,
        exact: bool,
        keep: impl Fn(Fray) -> T,
    ) -> Flow<'r, 'a, T> {
        let group = &self.groups[place];
        let (by, struck, damage) = (group.by, 1 - group.by, &group.strike.damage);
        let (enemy, body) = (&self.units[struck], damage.body);
        let slain =
            |fray: &Fray| if by == DEFENDER { fray.fallen.into() } else { fray.harms[by].slain(&self.units[by]) };
        let line = |fray: &Fray| -> Option<Line> {
            (fray.harms[struck].lost() < body.most).then(|| self.fighters[by].line(slain(fray)))
        };
        let none_among = |groups: &[Group]| groups.iter().all(|other| other.by != by);
        let placed = none_among(&self.groups[..place]) || damage.reads_next_model();
        // Only the next model's Wounds can change the dice, so states that agree on those share one solve.
        let start = |lost: i32| match placed {
            _ if self.challenge => lost,
            true => lost % body.wounds,
            false => 0,
        };
        // Wounds may be moved only after the side's last blows, and once any past the unit's last are dropped.
        let rough = !exact && none_among(&self.groups[place + 1..]) && damage.regenerates();
        let from = |fray: &Fray| if rough { fray.harms[struck].lost() } else { start(fray.harms[struck].lost()) };
        let (wounded, damaged) = (Solved::new(), Solved::new());
        let unsaved = |&number: &i32, flow: Flow<'r, 'a, ()>| {
            group.strike.unsaved(flow.step(|(), dice| group.hits(number, dice)))
        };
        let dealt = |&(number, lost): &(i32, i32), flow: Flow<'r, 'a, ()>| {
            flow.recall(
                &damaged,
                |()| (number, start(lost)),
                |&(number, start), flow| {
                    let wounds = flow.recall(&wounded, |()| number, unsaved, |(), &wounds| wounds);
                    damage.deal(wounds, group.most_hits(number), start)
                },
                |(), harm| {
                    let now = (lost - start(lost) + harm.lost()).min(body.most);
                    let part = if rough { now % body.wounds } else { 0 };
                    Harm::new(now - part - lost, harm.regained() + part)
                },
            )
        };
        flow.tell(|fray| match line(fray) {
            Some(line) => group.entry(line, &self.fighters[by].reasons(slain(fray))),
            None => {
                Entry::new("attacks", self.units[by].side, format!("Nothing is left of the {} to strike", enemy.side))
            }
        })
        .call(
            |fray| (line(fray).map_or(0, |line| group.number(line)), from(fray)),
            dealt,
            |&(mut fray), &more| {
                let harm = fray.harms[struck].plus(more);
                fray.harms[struck] = Harm::new(harm.lost().min(body.most), harm.regained());
                keep(fray)
            },
        )
    }
}
