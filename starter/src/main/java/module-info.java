/** Delete this file if you do not use the module path. */
module com.example {
    requires org.jshmem;
}
