<?xml version="1.0"?>
<kickstart>
  <description>Joins the cluster, as the last step of the first boot.</description>
  <boot order="post">
/usr/local/sbin/pintail-join
  </boot>
</kickstart>
