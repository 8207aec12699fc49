<?xml version="1.0"?>
<kickstart>
  <description>What every machine has.</description>
  <main>
    <text/>
    <url>--url=&distribution_url;</url>
    <repo cond="appstream_url">--name=AppStream --baseurl=&appstream_url;</repo>
    <firstboot>--disable</firstboot>
    <skipx/>
  </main>
  <package type="meta" gen="kgen">^minimal-environment</package>
  <package>chrony</package>
</kickstart>
