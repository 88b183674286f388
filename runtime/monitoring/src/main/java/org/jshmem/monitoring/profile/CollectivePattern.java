package org.jshmem.monitoring.profile;

/** Who exchanges data with whom in a collective. Profile files hold the names in lower case. */
public enum CollectivePattern {
    ONE_TO_ALL,
    ALL_TO_ONE,
    ALL_TO_ALL,
    /** Allocation, team management and the like, which move none of the program's data. */
    NONE
}
