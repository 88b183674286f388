package org.jshmem.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Uses a report's page with a real mouse, keyboard, fingers and Back button. Scripts may use the helpers of user.js. */
final class Browser {
    /** A place in the window. */
    record Point(double x, double y) {
        Point plus(double right, double down) {
            return new Point(x + right, y + down);
        }
    }

    private static final int TAB_KEY_CODE = 9;

    private final DevTools tools;

    Browser(Path folder) throws IOException {
        tools = new DevTools(folder);
        try (InputStream helpers = Browser.class.getResourceAsStream("user.js")) {
            tools.call("Page.enable", Map.of());
            tools.call(
                    "Page.addScriptToEvaluateOnNewDocument",
                    Map.of("source", new String(helpers.readAllBytes(), UTF_8)));
        }
        tools.call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
    }

    void resize(int width, int height, boolean touch) {
        tools.call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        tools.call("Emulation.setTouchEmulationEnabled", Map.of("enabled", touch, "maxTouchPoints", 2));
    }

    void open(String address) {
        tools.call("Page.navigate", Map.of("url", address));
        awaitAddress(address);
    }

    void back() {
        JsonNode history = tools.call("Page.getNavigationHistory", Map.of());
        JsonNode entry = history.get("entries").get(history.get("currentIndex").asInt() - 1);
        tools.call("Page.navigateToHistoryEntry", Map.of("entryId", entry.get("id")));
        awaitAddress(entry.get("url").asText());
    }

    /** The value of an expression. The page must have met no error so far. */
    JsonNode eval(String script) {
        JsonNode result = tools.call("Runtime.evaluate", evaluation(script));
        assertThat(result.get("exceptionDetails")).isNull();
        assertThat(tools.call("Runtime.evaluate", evaluation("errors")).at("/result/value"))
                .isEmpty();
        return result.at("/result/value");
    }

    String text(String selector) {
        return eval("textOf(" + quoted(selector) + ")").asText();
    }

    /** A table's rows below its heading, with " | " between the cells. */
    List<String> rows(String table) {
        return eval("rowsOf(" + quoted(table) + ")")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    void choose(String menu, String label) {
        eval("choose(" + quoted(menu) + ", " + quoted(label) + ")");
    }

    String chosen(String menu) {
        return eval("byId(" + quoted(menu) + ").selectedOptions[0].text").asText();
    }

    /** The middle of a cell, counted among those that the map now shows. */
    Point cell(int row, int column) {
        return point("middleOfCell(" + row + ", " + column + ")");
    }

    Point middleOf(String selector) {
        return point("middleOf(" + quoted(selector) + ")");
    }

    /** The PEs that the map shows, as "first row-last row x first column-last column". */
    String shownCells() {
        return eval("shownCells()").asText();
    }

    String tipAt(Point point) {
        mouse("mouseMoved", point, "none");
        return text("#tip");
    }

    void drag(Point from, Point to) {
        mouse("mouseMoved", from, "none");
        mouse("mousePressed", from, "left");
        mouse("mouseMoved", to, "left");
        mouse("mouseReleased", to, "left");
    }

    void click(String selector) {
        drag(middleOf(selector), middleOf(selector));
    }

    /** Puts fingers down, moves them, and lifts them. */
    void touch(List<Point> from, List<Point> to) {
        fingers("touchStart", from);
        fingers("touchMove", to);
        fingers("touchEnd", List.of());
    }

    void press(String... keys) {
        for (String key : keys) {
            for (String type : List.of("rawKeyDown", "keyUp")) {
                int code = key.equals("Tab") ? TAB_KEY_CODE : 0;
                tools.call("Input.dispatchKeyEvent", Map.of("type", type, "key", key, "windowsVirtualKeyCode", code));
            }
        }
    }

    void tabTo(String id) {
        for (int presses = 0; !eval("document.activeElement.id").asText().equals(id); presses++) {
            assertThat(presses).as("presses of Tab on the way to " + id).isLessThan(30);
            press("Tab");
        }
    }

    void quit() throws IOException, InterruptedException {
        tools.quit();
    }

    private Point point(String script) {
        JsonNode point = eval(script);
        return new Point(point.get("x").asDouble(), point.get("y").asDouble());
    }

    private void mouse(String type, Point at, String button) {
        tools.call(
                "Input.dispatchMouseEvent",
                Map.of("type", type, "x", at.x, "y", at.y, "button", button, "clickCount", 1));
    }

    private void fingers(String type, List<Point> points) {
        List<?> fingers = IntStream.range(0, points.size())
                .mapToObj(i -> Map.of("id", i, "x", points.get(i).x, "y", points.get(i).y))
                .toList();
        tools.call("Input.dispatchTouchEvent", Map.of("type", type, "touchPoints", fingers));
        eval("nextFrame()");
    }

    /** A script that is sent while one page gives way to another fails, and is sent again. */
    private void awaitAddress(String address) {
        Map<String, ?> arrived = evaluation("arrivedAt(" + quoted(address) + ")");
        while (!tools.answerTo("Runtime.evaluate", arrived)
                .at("/result/result/value")
                .asBoolean()) {
            assertThat(Thread.interrupted())
                    .as("out of time on the way to " + address)
                    .isFalse();
        }
    }

    private static Map<String, ?> evaluation(String script) {
        return Map.of("expression", script, "returnByValue", true, "awaitPromise", true);
    }

    private static String quoted(String text) {
        return new TextNode(text).toString();
    }
}
