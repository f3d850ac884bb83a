//! What a game and a resolution declare. Routes, schemas and the catalogue follow from it.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::showing::Showing;
use super::units::NextRolls;
use super::{Rulebook, Side, SideRole, Slot, UnitKind};
use crate::engine::{Column, Procedure, outcome_schema};
use crate::input::schema::Schemas;
use crate::input::{Findings, Layout, Shape, typed};
use crate::words::pascal;

/// A game's numbers and charts: the `parameters` of its rulesets.
pub trait Charts: DeserializeOwned + ToSchema + Send + Sync + 'static {
    /// Finds the faults that ranges cannot, such as a gap in a chart. `at` points to the parameters.
    fn check(&self, at: &str, findings: &mut Findings);

    /// Takes the ruleset's special rules, before `check`.
    fn adopt(&mut self, _rulebook: &mut Rulebook) {}

    /// Changes a resolution's example input into one that a player of this edition would know.
    fn suit(&self, _example: &mut Value) {}
}

/// One resolution. `Self` is a checked request, which is all that the rules ever see.
pub trait Definition: Procedure + Sized + 'static {
    type Charts: Charts;
    type Input: DeserializeOwned + Serialize + ToSchema;

    const NAME: &str;
    const SUMMARY: &str;
    const OUTCOME: &[Column];
    /// Every side that the trail can name.
    const SIDES: &[Side];
    /// The outcome fields that a player asks about first, in that order.
    const HEADLINE: &[&str];
    const LAYOUTS: &[Layout] = &[];

    /// Whether a ruleset with these charts has this resolution.
    fn is_offered(_charts: &Self::Charts) -> bool {
        true
    }

    /// An input that works.
    fn example() -> Value;

    /// Fills in the defaults that depend on other fields. With `None`, the faults are in `findings`.
    fn check(input: &mut Self::Input, charts: &Arc<Self::Charts>, findings: &mut Findings) -> Option<Self>;
}

/// Some game's checked [`Charts`].
pub type Parameters = Arc<dyn Any + Send + Sync>;

type ReadParameters = dyn Fn(&Shape, Value, &mut Rulebook, &str, &mut Findings) -> Option<Parameters> + Send + Sync;

pub struct Game {
    pub id: &'static str,
    /// Part of each ruleset's digest. Raise it when the same input and dice give other facts.
    pub revision: u32,
    pub resolutions: Vec<Arc<Resolution>>,
    /// The special rules that each of its rulesets starts with.
    pub rulebook: Rulebook,
    /// Each `result` of a die that means that it failed.
    pub failures: &'static [&'static str],
    pub parameters: Shape,
    /// The resolutions that other games have and this one lacks, each with what to tell a caller who asks for it.
    pub lacks: &'static [(&'static str, &'static str)],
    /// The kinds of unit that a match can keep. A script declares none.
    pub units: Vec<UnitKind>,
    pub next: NextRolls,
    pub showing: Showing,
    /// What its schemas are named after.
    title: String,
    read: Box<ReadParameters>,
}

impl Game {
    pub(super) fn new<C: Charts>(id: &'static str, revision: u32, resolutions: Vec<Resolution>) -> Self {
        Self::with(id, id, revision, resolutions, Shape::of::<C>(&[]), |shape, value, rulebook, at, findings| {
            let mut charts: C = shape.read(&value, at, findings)?;
            charts.adopt(rulebook);
            charts.check(at, findings);
            findings.passed(Arc::new(charts) as Parameters)
        })
    }

    pub(super) fn with(
        id: &'static str,
        title: &str,
        revision: u32,
        resolutions: Vec<Resolution>,
        parameters: Shape,
        read: impl Fn(&Shape, Value, &mut Rulebook, &str, &mut Findings) -> Option<Parameters> + Send + Sync + 'static,
    ) -> Self {
        let resolutions = resolutions.into_iter().map(Arc::new).collect();
        Self {
            id,
            revision,
            resolutions,
            rulebook: Rulebook::default(),
            failures: &[],
            lacks: &[],
            units: Vec::new(),
            next: |_, _, _| Vec::new(),
            showing: Showing::default(),
            parameters,
            title: pascal(title),
            read: Box::new(read),
        }
    }

    pub(super) fn with_rules(self, rulebook: Rulebook) -> Self {
        Self { rulebook, ..self }
    }

    pub(super) fn with_failures(self, failures: &'static [&'static str]) -> Self {
        Self { failures, ..self }
    }

    pub(super) fn with_units(self, units: Vec<UnitKind>) -> Self {
        Self { units, ..self }
    }

    pub(super) fn with_next(self, next: NextRolls) -> Self {
        Self { next, ..self }
    }

    pub(super) fn with_showing(self, showing: Showing) -> Self {
        Self { showing, ..self }
    }

    pub(super) fn without(self, lacks: &'static [(&'static str, &'static str)]) -> Self {
        Self { lacks, ..self }
    }

    pub fn read_parameters(
        &self,
        value: Value,
        rulebook: &mut Rulebook,
        at: &str,
        findings: &mut Findings,
    ) -> Option<Parameters> {
        (self.read)(&self.parameters, value, rulebook, at, findings)
    }

    /// The kind of unit that has this title.
    pub fn kind(&self, title: Option<&str>) -> Option<&UnitKind> {
        self.units.iter().find(|kind| Some(&*kind.title) == title)
    }

    /// A place for this game's schemas, under names that no other game has.
    pub fn schemas(&self) -> Schemas {
        Schemas::prefixed(self.title.clone())
    }
}

pub struct Prepared {
    /// Gives the input as understood.
    pub input: Box<dyn FnOnce() -> Value>,
    pub procedure: Box<dyn Procedure>,
}

/// An input that works. A script's also has dice, the outcome that they must give, and its place in its file.
#[derive(Clone, Default)]
pub struct Example {
    pub input: Value,
    pub dice: Vec<Value>,
    pub outcome: Map<String, Value>,
    pub at: String,
}

type AddSchemas = dyn Fn(&mut Schemas) -> (Value, Value) + Send + Sync;

/// The two stages of reading a resolution's input.
pub(super) trait Reading: Send + Sync + 'static {
    fn shape(&self) -> &Shape;

    /// Takes an input that the shape has made canonical.
    fn check(&self, input: &Value, parameters: &Parameters, findings: &mut Findings) -> Option<Prepared>;
}

/// That of a [`Definition`]. An instance holds the shapes of only those games that its callers play.
struct Typed<D>(LazyLock<Shape>, PhantomData<D>);

impl<D: Definition> Reading for Typed<D> {
    fn shape(&self) -> &Shape {
        &self.0
    }

    fn check(&self, input: &Value, parameters: &Parameters, findings: &mut Findings) -> Option<Prepared> {
        let charts = Arc::clone(parameters).downcast().expect("a ruleset's parameters are its own game's");
        let mut input: D::Input = typed(input, "/input", findings)?;
        let procedure = Box::new(D::check(&mut input, &charts, findings)?);
        findings.passed(Prepared { input: Box::new(move || json!(input)), procedure })
    }
}

/// What a page, a bot or a match needs to know of a resolution, beside its schemas.
#[derive(Clone, Serialize, ToSchema)]
pub struct Outline {
    /// What it resolves, in one line.
    pub summary: String,
    pub sides: Vec<Side>,
    /// The outcome fields that a player asks about first, in that order.
    pub headline: Vec<&'static str>,
}

/// A [`Definition`] without its types, or a script's resolution.
#[derive(Clone)]
pub struct Resolution {
    pub name: &'static str,
    pub outline: Outline,
    /// There is at least one.
    pub examples: Vec<Example>,
    fields: Vec<&'static str>,
    /// The schema of each of `fields`, once it is needed.
    field_schemas: Arc<OnceLock<Value>>,
    slots: Arc<OnceLock<Vec<Slot>>>,
    layouts: &'static [Layout],
    is_offered: fn(&Parameters) -> bool,
    suit: fn(&Parameters, &mut Value),
    schemas: Arc<AddSchemas>,
    reading: Arc<dyn Reading>,
}

impl Resolution {
    pub(super) fn of<D: Definition>() -> Self {
        let fields = D::OUTCOME.iter().filter(|column| column.has_odds()).map(|column| column.name).collect();
        let schemas = |schemas: &mut Schemas| (schemas.of::<D::Input>(), outcome_schema(D::OUTCOME, schemas));
        let reading = Typed::<D>(LazyLock::new(|| Shape::of::<D::Input>(D::LAYOUTS)), PhantomData);
        let examples = vec![Example { input: D::example(), ..Example::default() }];
        let outline = Outline { summary: D::SUMMARY.into(), sides: D::SIDES.into(), headline: D::HEADLINE.into() };
        let is_offered = |parameters: &Parameters| parameters.downcast_ref().is_some_and(D::is_offered);
        let suit = |parameters: &Parameters, example: &mut Value| {
            parameters.downcast_ref::<D::Charts>().into_iter().for_each(|charts| charts.suit(example));
        };
        Self {
            layouts: D::LAYOUTS,
            is_offered,
            suit,
            ..Self::new(D::NAME, outline, fields, examples, schemas, Arc::new(reading))
        }
    }

    pub(super) fn new(
        name: &'static str,
        outline: Outline,
        fields: Vec<&'static str>,
        examples: Vec<Example>,
        schemas: impl Fn(&mut Schemas) -> (Value, Value) + Send + Sync + 'static,
        reading: Arc<dyn Reading>,
    ) -> Self {
        Self {
            name,
            outline,
            examples,
            fields,
            field_schemas: Arc::default(),
            slots: Arc::default(),
            layouts: &[],
            is_offered: |_| true,
            suit: |_, _| {},
            schemas: Arc::new(schemas),
            reading,
        }
    }

    /// This resolution as a ruleset with these parameters has it, if it does.
    pub fn under(&self, parameters: &Parameters) -> Option<Self> {
        let mut resolution = (self.is_offered)(parameters).then(|| self.clone())?;
        (self.suit)(parameters, &mut resolution.examples[0].input);
        Some(resolution)
    }

    pub fn prepare(&self, input: &Value, parameters: &Parameters, findings: &mut Findings) -> Option<Prepared> {
        self.check(&self.shape().canonical(input, "/input", findings)?, parameters, findings)
    }

    pub fn shape(&self) -> &Shape {
        self.reading.shape()
    }

    /// As `prepare`, for an input that is canonical already.
    pub fn check(&self, input: &Value, parameters: &Parameters, findings: &mut Findings) -> Option<Prepared> {
        self.reading.check(input, parameters, findings)
    }

    /// The fields of the input that hold the acting unit and the opposing one, if it has both.
    pub fn opponents(&self) -> Option<[&'static str; 2]> {
        let unit = |role| self.outline.sides.iter().filter(|side| side.role == role).find_map(|side| side.unit);
        Some([unit(SideRole::Acting)?, unit(SideRole::Opposing)?]).filter(|[one, other]| one != other)
    }

    /// Where its input holds units. `game` is its own.
    pub fn slots(&self, game: &Game) -> &[Slot] {
        self.slots.get_or_init(|| Slot::all(self, game))
    }

    /// The field of the input that holds the unit of a side with this role, or "" where that is the input itself.
    pub fn unit_of(&self, role: SideRole, game: &Game) -> Option<&'static str> {
        let is_inline = role == SideRole::Acting && self.slots(game).iter().any(Slot::is_the_input);
        let mut sides = self.outline.sides.iter().filter(|side| side.role == role);
        sides.find_map(|side| side.unit).or(is_inline.then_some(""))
    }

    /// A request body that works for a roll and for odds.
    pub fn example(&self) -> Value {
        json!({ "input": self.examples[0].input })
    }

    /// The schemas of the input and the outcome. What they refer to goes into `schemas`.
    pub fn schemas(&self, schemas: &mut Schemas) -> (Value, Value) {
        (self.schemas)(schemas)
    }

    /// Marks the objects that may be written as one line, once all schemas are in.
    pub fn mark_lines(&self, schemas: &mut Schemas) {
        for layout in self.layouts {
            layout.line.into_iter().for_each(|line| schemas.mark_line(layout.title, line.example));
        }
    }

    /// A unit as one line, where its game has such a form and it fits.
    pub fn line(&self, unit: &Value) -> Option<String> {
        self.layouts
            .iter()
            .find_map(|layout| (layout.line?.write)(unit.as_object()?))
            .filter(|line| self.is_a_line(line))
    }

    /// The fields that a unit's line gives, or a piece of one, where its game has such a form.
    pub fn read_line(&self, text: &str) -> Option<Result<Map<String, Value>, String>> {
        self.layouts.iter().find_map(|layout| layout.line).map(|line| line.fields(text))
    }

    /// Whether a text is meant as a unit on one line.
    pub fn is_a_line(&self, text: &str) -> bool {
        self.layouts.iter().filter_map(|layout| layout.line).any(|line| (line.is_meant)(text))
    }

    /// The schemas, with nothing left to look up.
    pub fn standalone_schemas(&self) -> (Value, Value) {
        let mut schemas = Schemas::default();
        let (input, outcome) = self.schemas(&mut schemas);
        self.mark_lines(&mut schemas);
        (schemas.inline(&input), schemas.inline(&outcome))
    }

    /// The schema of one of [`Self::fields`], with nothing left to look up.
    pub fn field_schema(&self, field: &str) -> &Value {
        let all = self.field_schemas.get_or_init(|| {
            let mut schemas = Schemas::default();
            let (_, outcome) = self.schemas(&mut schemas);
            self.fields().map(|field| (field, schemas.inline(&outcome["properties"][field]))).collect()
        });
        &all[field]
    }

    /// The outcome fields that have odds.
    pub fn fields(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.fields.iter().copied()
    }
}
