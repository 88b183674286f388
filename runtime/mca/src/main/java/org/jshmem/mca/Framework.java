package org.jshmem.mca;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;

/**
 * One concern with several components, and the two settings that every framework has.
 *
 * @param selector named after the framework
 * @param verbose {@code <framework>_base_verbose}
 */
public record Framework(Setting<ComponentSelector> selector, Setting<Integer> verbose) {
    /** Declares a framework, given what its components are called in help, such as "transports". */
    public static Framework named(String name, String components) {
        return new Framework(
                Setting.of(
                                name,
                                "",
                                ComponentSelector::parse,
                                "The " + components + " to use (a,b) or to avoid (^a,b); empty admits all.")
                        .sameOnAllPes(),
                Setting.integer(
                        name + "_base_verbose",
                        0,
                        0,
                        100,
                        "Above 0, explain each choice among the " + components + " on stderr."));
    }

    /** The log of this framework's decisions on one PE. */
    public Log log(Settings settings, String who) {
        return new Log("[" + who + "] " + selector.name() + ": ", settings.get(verbose));
    }

    /**
     * The components that the list admits and that do not decline, the highest priority first and by name on a tie.
     *
     * @throws Fault when the list includes a name that no component has
     */
    public <C extends Component> List<C> admit(Iterable<C> installed, Settings settings, Log log) {
        ComponentSelector list = settings.get(selector);
        List<String> known = new ArrayList<>();
        List<C> admitted = new ArrayList<>();
        for (C component : installed) {
            known.add(component.name());
            int priority = component.priority(settings);
            if (!list.admits(component.name())) {
                log.say(component.name() + " is left out by " + selector.name() + "=" + list);
            } else if (priority < 0) {
                log.say(component.name() + " declines");
            } else {
                log.say(component.name() + " is a candidate with priority " + priority);
                admitted.add(component);
            }
        }
        known.sort(null);
        for (String name : list.names()) {
            if (!list.excludes() && !known.contains(name)) {
                throw Fault.badInput("Unknown " + selector.name() + " component '" + TextFile.excerpt(name) + "' (from "
                        + settings.origin(selector) + "). The choices are " + String.join(", ", known) + "."
                        + Spelling.suggest(name, known));
            }
        }
        admitted.sort(Comparator.<C>comparingInt(c -> -c.priority(settings)).thenComparing(Component::name));
        return admitted;
    }
}
