//! One field's odds as a PNG bar chart. Discord shows no SVG.

use std::error::Error;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::odds::gist;
use super::text::{clip, percent, value};
use crate::engine::{Chance, Distribution};
use crate::words::{capital, spaced};

const WIDTH: i32 = 800;
const HEIGHT: i32 = 450;
const MARGIN: i32 = 28;
const TOP: i32 = 84;
const MOST_COLUMNS: usize = 20;
const MOST_ROWS: usize = 9;
/// Values at the ends that are less likely than this would be bars of no height.
const RARE: f64 = 0.0005;

const FONT: &str = "sans-serif";
const PAPER: RGBColor = RGBColor(0x2B, 0x2D, 0x31);
const INK: RGBColor = RGBColor(0xEE, 0xEC, 0xE8);
const BAR: RGBColor = RGBColor(0xE0, 0x7A, 0x5F);

type Drawn = Result<(), Box<dyn Error>>;

struct Canvas<'a>(DrawingArea<BitMapBackend<'a>, Shift>);

pub fn chart(field: &str, odds: &Distribution) -> Result<Vec<u8>, Box<dyn Error>> {
    static FONTS: Once = Once::new();
    FONTS.call_once(|| drop(register_font(FONT, FontStyle::Normal, dejavu::sans::regular())));
    let mut pixels = vec![0; (WIDTH * HEIGHT * 3) as usize];
    let canvas = Canvas(BitMapBackend::with_buffer(&mut pixels, (WIDTH as u32, HEIGHT as u32)).into_drawing_area());
    canvas.0.fill(&PAPER)?;
    let is_a_number = odds.distribution.iter().any(|row| row.value.is_number());
    let title = capital(&spaced(field)) + &if is_a_number { format!(": {}", gist(odds)) } else { String::new() };
    canvas.write(&clip(&title, 60), 26, (MARGIN, 38), HPos::Left)?;
    if is_a_number { canvas.columns(&odds.distribution) } else { canvas.rows(&odds.distribution) }?;
    drop(canvas);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

impl Canvas<'_> {
    fn write(&self, text: &str, size: i32, at: (i32, i32), anchor: HPos) -> Drawn {
        let style = (FONT, size).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center));
        Ok(self.0.draw_text(text, &style, at)?)
    }

    fn bar(&self, corners: [(i32, i32); 2]) -> Drawn {
        Ok(self.0.draw(&Rectangle::new(corners, BAR.filled()))?)
    }

    /// For numbers. Where there are many, each column stands for several.
    fn columns(&self, all: &[Chance]) -> Drawn {
        let rows: Vec<&Chance> = all.iter().filter(|row| row.value.is_number()).collect();
        let shows = |row: &&Chance| row.p >= RARE;
        let first = rows.iter().position(shows).unwrap_or(0);
        let last = rows.iter().rposition(shows).unwrap_or(rows.len() - 1);
        let rows = &rows[first..=last];
        let column = |group: &[&Chance]| {
            let last = group[1..].last().map(|last| format!("–{}", value(&last.value))).unwrap_or_default();
            (value(&group[0].value) + &last, group.iter().map(|row| row.p).sum::<f64>())
        };
        let columns: Vec<(String, f64)> = rows.chunks(rows.len().div_ceil(MOST_COLUMNS)).map(column).collect();
        let highest = columns.iter().map(|column| column.1).fold(f64::MIN_POSITIVE, f64::max);
        let (width, floor) = (((WIDTH - 2 * MARGIN) / columns.len() as i32).min(120), HEIGHT - 50);
        let start = (WIDTH - width * columns.len() as i32) / 2;
        // Labels are left out evenly where they would touch.
        let widest = columns.iter().map(|column| column.0.chars().count() as i32 * 11 + 8).fold(1, i32::max);
        let every = (widest + width - 1) / width;
        for ((label, p), index) in columns.iter().zip(0..) {
            let (left, top) = (start + index * width, floor - (p / highest * f64::from(floor - TOP - 16)) as i32);
            self.bar([(left + 2, top), (left + width - 2, floor + 1)])?;
            if index % every == 0 {
                self.write(label, 20, (left + width / 2, floor + 22), HPos::Center)?;
            }
            let share = if *p < 0.001 { String::new() } else { percent(*p) };
            self.write(&share, (width * 2 / 5).min(20), (left + width / 2, top - 14), HPos::Center)?;
        }
        Ok(())
    }

    /// For flags and names, the likeliest first.
    fn rows(&self, all: &[Chance]) -> Drawn {
        let mut rows: Vec<(String, f64)> = all.iter().map(|row| (clip(&value(&row.value), 22), row.p)).collect();
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        if rows.len() > MOST_ROWS {
            let rest = rows.split_off(MOST_ROWS - 1);
            rows.push((format!("{} others", rest.len()), rest.iter().map(|row| row.1).sum()));
        }
        let left = MARGIN + 12 + rows.iter().map(|row| row.0.chars().count() as i32 * 12).max().unwrap_or(0);
        let highest = rows.iter().map(|row| row.1).fold(f64::MIN_POSITIVE, f64::max);
        let height = ((HEIGHT - TOP - MARGIN) / rows.len() as i32).min(150);
        for ((label, p), index) in rows.iter().zip(0..) {
            let (top, right) = (TOP + index * height, left + (p / highest * f64::from(WIDTH - left - 150)) as i32);
            self.write(label, 22, (left - 12, top + height / 2), HPos::Right)?;
            self.bar([(left, top + height / 8), (right + 1, top + height * 7 / 8)])?;
            self.write(&percent(*p), 22, (right + 12, top + height / 2), HPos::Left)?;
        }
        Ok(())
    }
}
