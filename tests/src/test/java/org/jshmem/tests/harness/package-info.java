/** What the other packages use to start commands and jobs, watch their processes, and read their results. */
package org.jshmem.tests.harness;
