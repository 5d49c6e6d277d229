//! Real tools, where a copy of them lies beside the checkout.

use super::*;

#[test]
#[ignore = "needs ../shared/corpus; scripts/test runs it where that exists"]
fn real_tools_get_real_controls_and_samples() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpus")).unwrap();
    let (mut total, mut short) = (0, Vec::new());
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.is_file()) {
        let file: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        for definition in file["tools"].as_array().unwrap() {
            total += 1;
            let schema = Some(&definition["inputSchema"]).filter(|schema| !schema.is_null());
            let mut form = Editor::new(&Tool { input_schema: schema.map(Payload::of), ..Tool::default() });
            let has_sample = form.fill_sample();
            let sheet = form.checked();
            let boxes = sheet.rows.iter().filter(|row| matches!(row.control, Control::Json { .. }));
            let boxes: Vec<_> = boxes.map(|row| &row.pointer).collect();
            if !has_sample || !boxes.is_empty() || !sheet.unchecked.is_empty() {
                short.push(format!(
                    "{}: sample {has_sample}, JSON boxes {boxes:?}, {:?}",
                    definition["name"], sheet.unchecked
                ));
            }
        }
    }
    eprintln!("{} of {total} fall short:\n{}", short.len(), short.join("\n"));
    assert!(total > 0 && short.len() * 100 <= total);
}
