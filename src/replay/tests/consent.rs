//! What a replay asks before it acts.

use super::*;

#[test]
fn a_step_that_is_consequential_on_either_side_asks_first() {
    let mut marked = tool("confirm");
    marked["annotations"] = json!({"consequentialHint": true});
    for (then, now, consent, asks) in [
        (&marked, &tool("confirm"), Consent::None, true),
        (&marked, &marked, Consent::Planned, false),
        (&tool("confirm"), &marked, Consent::Planned, true),
        (&tool("confirm"), &marked, Consent::All, false),
    ] {
        let mut tab = Tab::new(SHOP);
        tab.register(then.clone());
        (0..2).for_each(|_| _ = tab.call("confirm", json!({}), Ok(json!(1))));
        let mut site = Site { tools: vec![now.clone()], ..Site::new(&[], |_, _| Ok(json!(1))) };
        let mut replay = planned(&tab);
        replay.options.consent = consent;
        let mut replay = site.replay(replay);
        assert_eq!(
            (*replay.status() == Status::NeedsConsent, site.log.len()),
            (asks, if asks { 1 } else { 3 })
        );
        if asks {
            replay.allow();
            site.serve(&mut replay);
            replay.skip();
            assert_eq!(
                (replay.status(), site.log.len(), replay.reports()[1].verdict),
                (&Status::Finished, 2, Verdict::NotRun)
            );
        }
    }
}

#[test]
fn consent_to_the_plan_lasts_one_run_and_covers_the_planned_definition_alone() {
    let pay = |description: &str| json!({"name": "confirm", "description": description, "annotations": {"consequentialHint": true}});
    let mut tab = Tab::new(SHOP);
    tab.register(pay("Pays for the cart."));
    tab.call("confirm", json!({}), Ok(json!(1)));
    let allowed_on = |description| {
        let mut site = Site { tools: vec![pay(description)], ..Site::new(&[], |_, _| Ok(json!(1))) };
        let mut replay = planned(&tab);
        replay.options.consent = Consent::Planned;
        (site.replay(replay), site)
    };
    assert_eq!(allowed_on("Pays for a year in advance.").0.status(), &Status::NeedsConsent);
    let (replay, mut site) = allowed_on("Pays for the cart.");
    assert_eq!(verdicts(&replay), ["Same"]);
    let mut replay = site.replay(replay);
    assert_eq!((replay.status(), replay.reports().len()), (&Status::NeedsConsent, 0));

    // A yes is for the definition that was on screen.
    site.tab.register(pay("Pays twice."));
    replay.allow();
    site.serve(&mut replay);
    assert_eq!((replay.status(), site.log.concat().matches("confirm").count()), (&Status::NeedsConsent, 1));
}

#[test]
fn choosing_to_submit_while_a_form_waits_asks_first_if_it_posts() {
    for (method, agrees) in [("get", None), ("post", Some(true)), ("post", Some(false))] {
        let page = || {
            let mut tab = Tab::new(SHOP);
            tab.add_form("order", method);
            tab
        };
        let (mut recorded, mut tab, mut outbox) = (page(), page(), Outbox::new(0.0));
        recorded.fill_form("order", None);
        recorded.submit_form("order", None);
        let mut replay = planned(&recorded);
        replay.options.start = Start::Present;
        replay.run();
        let mut advance = |replay: &mut Replay, tab: &Tab| {
            (replay.advance(&mut tab.tick(tab.now, &mut outbox)), outbox.take())
        };
        let [Command::Run(run)] = &advance(&mut replay, &tab).1[..] else { panic!("it fills the form") };
        tab.fill_form("order", Some(run));
        assert_eq!(advance(&mut replay, &tab), (Wait::Event, vec![]));

        replay.set_forms(Forms::Submit);
        if let Some(agrees) = agrees {
            assert_eq!((advance(&mut replay, &tab).1, replay.status()), (vec![], &Status::NeedsConsent));
            if agrees { replay.allow() } else { replay.skip() }
        }
        match advance(&mut replay, &tab) {
            (Wait::Event, sent) => {
                assert_eq!((agrees, sent, replay.status()), (Some(false), vec![], &Status::WaitingForSubmit))
            }
            (_, sent) => assert!(agrees != Some(false) && matches!(sent[..], [Command::Submit { .. }])),
        }
        tab.submit_form("order", Some(run));
        advance(&mut replay, &tab);
        assert_eq!(verdicts(&replay), ["Same"]);
    }
}
