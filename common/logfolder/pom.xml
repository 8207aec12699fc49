<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>pintail</groupId>
    <artifactId>pintail</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>logfolder</artifactId>
  <description>How the commands and the nodes find and make the same log folder for a work</description>

  <dependencies>
    <dependency>
      <groupId>pintail</groupId>
      <artifactId>protocol</artifactId>
    </dependency>
  </dependencies>
</project>
