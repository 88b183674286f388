/** What monitored jobs count, and the profiles and traces that they write. */
package org.jshmem.tests.monitoring;
