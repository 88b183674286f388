package org.jshmem.mca;

import java.util.List;

/** A module's settings. Each module provides one as a service, so that they are listed and typos are refused. */
public interface SettingGroup {
    List<Setting<?>> settings();
}
