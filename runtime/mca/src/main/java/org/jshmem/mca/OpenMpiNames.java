package org.jshmem.mca;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jshmem.mca.text.Spelling;
import org.jspecify.annotations.Nullable;

/** Tells the settings that are meant for Open MPI from misspellings of ours. */
public final class OpenMpiNames {
    /** Projects and frameworks that we lack, among which pml, scoll and sshmem are one letter from ours. */
    private static final Set<String> FRAMEWORKS = words("mca mpi ompi opal orte oshmem pmix prte accelerator atomic bml"
            + " btl ess fbtl fcoll fs io iof mpool mtl odls oob op osc part pml ras rcache rml routed scoll sharedfp sshmem"
            + " topo gds grpcomm psec ptl smsc");

    private static final Set<String> SHARED_FRAMEWORKS = words("coll spml plm");

    /** Components of the shared frameworks that we lack. */
    private static final Set<String> COMPONENTS =
            words("accelerator acoll adapt cuda demo fca ftagree han hcoll hierarch"
                    + " inter libnbc ml monitoring portals4 self sm sync ucc xhc ikrit ucx yoda alps gridengine isolated lsf pals"
                    + " ssh tm");

    /** Collectives that we lack, and whose names are near ours. */
    private static final Set<String> COLLECTIVES = words("allgatherv alltoallv alltoallw exscan gatherv scatterv");

    private OpenMpiNames() {}

    /** Whether a name in lower case belongs to a part of Open MPI that has no counterpart here. */
    public static boolean isAbsent(String name) {
        String[] words = name.split("_", -1);
        return FRAMEWORKS.contains(words[0])
                || (words.length > 1 && SHARED_FRAMEWORKS.contains(words[0]) && COMPONENTS.contains(words[1]))
                || name.equals("plm_base_verbose")
                || name.equals("plm_rsh_no_tree_spawn");
    }

    /** Whether an unknown name in lower case is more likely Open MPI's than a slip for one of ours. */
    static boolean isForeign(String name, SettingCatalog catalog) {
        String[] words = name.split("_", -1);
        if (name.matches("(bootstrap|monitoring|spml_ofi|spml_shm|spml_tcp)_.*")) {
            return false;
        }
        return isAbsent(name)
                || name.startsWith("-x ")
                || (words.length > 1 && COMPONENTS.contains(words[1]))
                || (words.length > 2 && COLLECTIVES.contains(words[2]))
                || (name.matches("\\w+")
                        && catalog.all().stream().noneMatch(setting -> Spelling.isNear(name, setting.name())));
    }

    /** The part of a value that we can obey; null if it only chooses among Open MPI's components. */
    static @Nullable String usablePart(String name, String value) {
        if (name.equals("plm_rsh_agent")) {
            // Open MPI takes alternatives, as in its default "ssh : rsh".
            return value.split(value.matches("[\\w:]+") ? ":" : "\\s+:\\s+", 2)[0];
        }
        if (!SHARED_FRAMEWORKS.contains(name) || value.isEmpty()) {
            return value;
        }
        if (value.startsWith("^")) {
            return !name.equals("plm") ? value : value.contains("slurm") ? "rsh" : null;
        }
        String ours = Arrays.stream(value.split(","))
                .filter(component -> !COMPONENTS.contains(component.strip().toLowerCase(Locale.ROOT)))
                .collect(Collectors.joining(","));
        // Our plm takes one name, and chooses for itself between the two that it has.
        return ours.isBlank() || (name.equals("plm") && ours.contains(",")) ? null : ours;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
