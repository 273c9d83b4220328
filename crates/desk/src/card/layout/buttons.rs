//! A card's choices, for the pointer or for the keyboard.

use beckon_core::decision::{Choice, DecisionKind, Role as ChoiceRole};
use beckon_core::text::visible;
use beckon_core::wording;

use super::content::TICK;
use super::*;

const BUTTON_HEIGHT: f32 = 34.0;
const BUTTON_WIDTH: f32 = 92.0;
const MARKER: f32 = 22.0;
/// Of a long draft, the end is what is being typed.
const DRAFT_SHOWN: usize = 160;

#[derive(Clone, Copy)]
enum Weight {
    Quiet,
    Plain,
    Solid(Colour),
}

impl Column<'_, '_> {
    pub(super) fn pointer_controls(&mut self, card: &Card) {
        let (menu, step) = (&card.menu, card.menu.step());
        let (decision, is_open) = (menu.decision(), card.details.is_some());
        if let Some(choice) =
            menu.cursor().filter(|_| menu.is_confirming()).map(|index| &menu.choices()[index])
        {
            let what = if choice.role == ChoiceRole::Grant {
                format!("{}?", choice.label)
            } else {
                "Allow this?".to_owned()
            };
            self.paragraph(
                &format!("{}. {what}", choice.tier.map_or("", |tier| tier.words())),
                STRONG,
                6,
                self.theme.red.ink,
            );
            // Back lies where Allow was, so no run of clicks in one place can confirm.
            let confirm = (Button::Confirm, "Yes, allow it", Weight::Solid(self.theme.red.solid));
            return self.button_row(card, Some(confirm), &[(Button::Back, "Back", Weight::Plain)]);
        }
        let mut buttons = Vec::new();
        let choice = |index| Button::Choice { step, index };
        if menu.choices().is_empty() {
            self.paragraph(
                &format!("{} Click to go there.", wording::answer_in_agent(&decision.words)),
                SMALL,
                2,
                self.theme.muted,
            );
        } else if decision.kind == DecisionKind::Question {
            self.choice_list(card, 0, false);
            buttons.extend(menu.is_multi_select().then_some((
                Button::Commit { step },
                "Done",
                Weight::Solid(self.theme.blue.solid),
            )));
        } else {
            if is_open {
                self.choice_list(card, 2, false);
            }
            let allow = if menu.choices()[0].needs_confirmation() {
                Weight::Plain
            } else {
                Weight::Solid(self.theme.blue.solid)
            };
            let deny =
                if decision.kind == DecisionKind::Plan { "Send back" } else { &menu.choices()[1].label };
            buttons.extend([(choice(1), deny, Weight::Plain), (choice(0), &menu.choices()[0].label, allow)]);
        }
        let has_more = decision.kind != DecisionKind::Question || decision.preview.is_some() || is_open;
        let details =
            has_more.then_some((Button::Details, if is_open { "Less" } else { "Details" }, Weight::Quiet));
        self.button_row(card, details, &buttons);
    }

    pub(super) fn keyboard_controls(&mut self, card: &Card) {
        self.choice_list(card, 0, true);
        if let Some(draft) = card.menu.draft() {
            let start = draft.char_indices().rev().nth(DRAFT_SHOWN).map_or(0, |(at, _)| at);
            let area = self
                .well(&[(&format!("{}│", visible(&draft[start..]).replace('\n', " ")), self.theme.text)], 6);
            self.regions.push(Region::new(area, Role::Label, visible(draft), None));
        }
        let hint = format!("{} Escape closes.", card.menu.prompt().hint);
        let (serial, words) = card.remark.as_ref().map_or((0, &hint), |(count, words)| (count + 1, words));
        let (font, colour) =
            if card.menu.is_confirming() { (STRONG, self.theme.red.ink) } else { (SMALL, self.theme.muted) };
        let area = self.paragraph(words, font, 8, colour);
        self.regions.push(Region {
            is_focused: card.remark.is_some(),
            serial,
            ..Region::new(area, Role::Label, words, None)
        });
    }

    fn choice_list(&mut self, card: &Card, from: usize, has_keyboard: bool) {
        self.y += GAP - 6.0;
        for (index, choice) in card.menu.choices().iter().enumerate().skip(from) {
            self.choice_row(card, index, choice, has_keyboard);
        }
    }

    fn choice_row(&mut self, card: &Card, index: usize, choice: &Choice, has_keyboard: bool) {
        let (menu, top, mark) = (&card.menu, self.y + 6.0, self.canvas.mark());
        let has_marker = has_keyboard || menu.is_multi_select();
        let left = LEFT + 12.0 + if has_marker { MARKER + 6.0 } else { 0.0 };
        let line = wording::choice_line(choice);
        // A grant is never cut short: its end says how long it lasts.
        let (label, lines) = if choice.role == ChoiceRole::Grant { (&line, 12) } else { (&choice.label, 2) };
        self.y = top + 7.0;
        let parts = [
            (Some(label), Font { face: Face::Regular, ..STRONG }, lines, self.theme.text),
            (choice.description.as_ref(), SMALL, 2, self.theme.muted),
        ];
        for (words, font, lines, colour) in parts {
            let Some(words) = words else { continue };
            let text = self.canvas.text(words, font, LEFT + WIDTH - 10.0 - left, lines);
            let height = text.height;
            self.canvas.put(text, left, self.y, colour);
            self.y += height;
        }
        self.y += 7.0;
        let area = Area { x: LEFT, y: top, width: WIDTH, height: self.y - top };
        self.canvas.underlay(mark, |canvas| canvas.fill(area, 8.0, self.theme.well));
        let marker = Area { x: LEFT + 8.0, y: top + 5.5, width: MARKER, height: MARKER };
        if menu.is_ticked(index) {
            self.canvas.fill(marker, 6.0, self.theme.blue.solid);
            self.canvas.strokes(marker, TICK, 2.0, WHITE);
        } else if has_marker {
            self.canvas.outline(marker, 6.0, 1.0, self.theme.muted);
            let number = self.canvas.text(
                &if has_keyboard { (index + 1).to_string() } else { String::new() },
                SMALL,
                MARKER,
                1,
            );
            self.canvas.put_centred(number, marker, self.theme.text);
        }
        if has_keyboard && menu.cursor() == Some(index) {
            self.canvas.outline(area, 8.0, 2.0, self.theme.blue.ink);
        }
        let target = Target::Button(menu.decision().id.clone(), Button::Choice { step: menu.step(), index });
        self.clickable(
            area,
            8.0,
            &format!("{line}{}", if menu.is_ticked(index) { ", ticked" } else { "" }),
            target,
        );
    }

    fn button_row(
        &mut self,
        card: &Card,
        at_left: Option<(Button, &str, Weight)>,
        at_right: &[(Button, &str, Weight)],
    ) {
        if at_left.is_none() && at_right.is_empty() {
            return;
        }
        self.y += GAP + 2.0;
        if let Some(button) = at_left {
            let (x, width) = if let Weight::Quiet = button.2 { (LEFT - 6.0, 64.0) } else { (LEFT, 128.0) };
            self.button(card, button, x, width);
        }
        for (button, place) in at_right.iter().zip((1..=at_right.len()).rev()) {
            self.button(
                card,
                *button,
                LEFT + WIDTH + 8.0 - place as f32 * (BUTTON_WIDTH + 8.0),
                BUTTON_WIDTH,
            );
        }
        self.y += BUTTON_HEIGHT;
    }

    fn button(&mut self, card: &Card, (button, label, weight): (Button, &str, Weight), x: f32, width: f32) {
        let area = Area { x, y: self.y, width, height: BUTTON_HEIGHT };
        let (ink, ground) = match weight {
            Weight::Quiet => (self.theme.blue.ink, self.theme.card),
            Weight::Plain => (self.theme.text, self.theme.well),
            Weight::Solid(colour) => (WHITE, colour),
        };
        self.canvas.fill(area, 8.0, ground);
        self.clickable(area, 8.0, label, Target::Button(card.menu.decision().id.clone(), button));
        let text = self.canvas.text(label, STRONG, width, 1);
        self.canvas.put_centred(text, area, ink);
    }
}
