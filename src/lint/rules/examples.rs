//! Builds the rules' examples, so that each rule's file spells out only the part that matters to it.

/// A `registerTool` call with these members.
macro_rules! register {
    ($($member:expr),+ $(,)?) => {
        concat!("document.modelContext.registerTool({\n", $("  ", $member, ",\n",)+ "});")
    };
}

/// A working tool with a name, a description and any further members.
macro_rules! tool {
    ($name:literal, $description:literal $(, $member:expr)* $(,)?) => {
        register!(
            concat!("name: \"", $name, "\""),
            concat!("description: \"", $description, "\""),
            $($member,)*
            "execute"
        )
    };
}

/// A tool with one parameter, and any further keywords for its schema.
macro_rules! parameter {
    ($property:literal $(, $keyword:literal)* $(,)?) => {
        tool!(
            "update_trip",
            "Changes the details of the open booking.",
            concat!(
                "inputSchema: {\n    type: \"object\",\n    properties: { ", $property, " },\n",
                $("    ", $keyword, ",\n",)*
                "  }"
            )
        )
    };
}

/// A tool with an `execute` of its own, which is then called once.
macro_rules! called {
    ($($member:literal),+ $(,)?) => {
        concat!(
            "await ",
            register!("name: \"add_bag\"", "description: \"Adds one checked bag to the booking.\"", $($member),+),
            "\nawait call(\"add_bag\", {});"
        )
    };
}

/// A read-only tool with a required parameter, for probes to try.
macro_rules! probed {
    ($execute:literal $(,)?) => {
        register!(
            "name: \"get_airport\"",
            "description: \"Gives the details of one airport.\"",
            "inputSchema: {\n    type: \"object\",\n    \
             properties: { code: { type: \"string\", description: \"Three letters\" } },\n    \
             required: [\"code\"],\n  }",
            "annotations: { readOnlyHint: true }",
            $execute
        )
    };
}

/// A read-only tool that takes its time.
macro_rules! slow {
    ($execute:literal $(,)?) => {
        register!(
            "name: \"find_fares\"",
            "description: \"Asks every airline for its fares.\"",
            "annotations: { readOnlyHint: true }",
            $execute
        )
    };
}

macro_rules! form {
    ($attributes:expr, $($line:expr),+ $(,)?) => {
        concat!("<form ", $attributes, ">\n", $("  ", $line, "\n",)+ "</form>")
    };
}

macro_rules! named {
    () => {
        "toolname=\"find_fares\" tooldescription=\"Finds fares to a city.\""
    };
}

macro_rules! city {
    () => {
        "<label>To <input name=\"city\"></label>"
    };
}

macro_rules! button {
    () => {
        "<button>Continue</button>"
    };
}
