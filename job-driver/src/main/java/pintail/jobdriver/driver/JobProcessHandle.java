package pintail.jobdriver.driver;

import pintail.protocol.NodeName;

/** The job process that ran an item, as far as {@link ItemQueue} needs it. */
interface JobProcessHandle {
    NodeName node();

    /** Has it end, once the items that it is running have. */
    void dismiss();
}
