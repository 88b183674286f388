package org.jshmem.data;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jshmem.Team;
import org.jshmem.internal.PeServices;
import org.jshmem.loops.CompileOptions;
import org.jshmem.loops.LoopForm;
import org.jshmem.loops.LoopResult;
import org.jshmem.loops.LoopSettings;
import org.jshmem.loops.LoopSettings.CompileMode;
import org.jshmem.loops.LoopSite;
import org.jspecify.annotations.Nullable;

/** What all point loops of one PE share: how they are compiled, and the list of them that a setting asks for. */
final class PeLoops {
    /** By the result, whether the grid has three dimensions, and whether there is a colour. */
    private static final LoopForm[] FORMS = new LoopForm[4 * LoopResult.values().length];

    static {
        for (int n = 0; n < FORMS.length; n++) {
            LoopResult result = LoopResult.values()[n / 4];
            Class<?> body = result == LoopResult.NONE ? PointLoop.Body.class : PointLoop.Formula.class;
            FORMS[n] = new LoopForm(body.getMethods()[0], Grid.class, (n & 2) == 0 ? 2 : 3, (n & 1) != 0, result);
        }
    }

    final CompileOptions options;

    /** Null when monitoring is off. */
    final @Nullable LoopProfile profile;

    private final boolean lists;

    /** Where each loop's code is, in the order of their first runs. Guarded by this. */
    private final Map<LoopSite, String> listed = new LinkedHashMap<>();

    private PeLoops(PeServices pe) {
        int verbose = pe.isFirst() ? pe.setting(LoopSettings.VERBOSE) : 0;
        this.options =
                new CompileOptions(pe.setting(LoopSettings.COMPILE), pe.hasSpareCpu(), pe.isFirst(), verbose > 1);
        this.profile = pe.isMonitored() ? new LoopProfile(pe, options) : null;
        this.lists = verbose > 0;
        pe.atFinish(this::list);
    }

    static PeLoops of(Team team) {
        return new PeServices(team).shared(PeLoops.class, PeLoops::new);
    }

    @SuppressWarnings("EnumOrdinal")
    static LoopForm form(PointReduction reduction, int dimensions, boolean coloured) {
        return FORMS[4 * reduction.needs.ordinal() + (dimensions == 2 ? 0 : 2) + (coloured ? 1 : 0)];
    }

    /** Completes "the loop". */
    static String where(LoopSite site, Object body) {
        return body instanceof WholeGridBody own ? own.describe() : "at " + site.sourceLine(body);
    }

    boolean alwaysCompiles() {
        return options.mode() == CompileMode.ALWAYS;
    }

    void note(LoopSite site, Object body) {
        if (lists && !(body instanceof WholeGridBody own && !own.isCompilable())) {
            synchronized (this) {
                if (!listed.containsKey(site)) {
                    listed.put(site, where(site, body));
                }
            }
        }
    }

    private synchronized void list() {
        listed.forEach(
                (site, where) -> System.err.println("jshmem: the loop " + where + " was " + site.outcome(options)));
    }
}
