// The only constraint is on a label of our own, so that it binds no one else's nodes.
CREATE CONSTRAINT sitegrove_entry IF NOT EXISTS FOR (x:SitegroveCatalog) REQUIRE x.entry IS UNIQUE;
CREATE INDEX sitegrove_key IF NOT EXISTS FOR (x:Sitegrove) ON (x.key);
CREATE INDEX sitegrove_site_name IF NOT EXISTS FOR (x:Site) ON (x.name);
CREATE INDEX sitegrove_page_site IF NOT EXISTS FOR (x:Page) ON (x.site);
CREATE INDEX sitegrove_page_url IF NOT EXISTS FOR (x:Page) ON (x.url);
CREATE INDEX sitegrove_past_page_site IF NOT EXISTS FOR (x:PastPage) ON (x.site);
CREATE INDEX sitegrove_past_page_url IF NOT EXISTS FOR (x:PastPage) ON (x.url);
CREATE INDEX sitegrove_resource_site IF NOT EXISTS FOR (x:Resource) ON (x.site);
CREATE INDEX sitegrove_resource_url IF NOT EXISTS FOR (x:Resource) ON (x.url);
CREATE INDEX sitegrove_host_site IF NOT EXISTS FOR (x:Host) ON (x.site);
CREATE INDEX sitegrove_host_name IF NOT EXISTS FOR (x:Host) ON (x.name);
CREATE INDEX sitegrove_site_host IF NOT EXISTS FOR (x:SitegroveCatalog) ON (x._host);
CREATE INDEX sitegrove_section_site IF NOT EXISTS FOR (x:Section) ON (x.site);
CREATE INDEX sitegrove_directory_site IF NOT EXISTS FOR (x:Directory) ON (x.site);
CREATE INDEX sitegrove_topic_site IF NOT EXISTS FOR (x:Topic) ON (x.site);
CREATE INDEX sitegrove_subsite_site IF NOT EXISTS FOR (x:SubSite) ON (x.site);
CREATE INDEX sitegrove_domain_site IF NOT EXISTS FOR (x:Domain) ON (x.site);
CREATE INDEX sitegrove_omitted_page_site IF NOT EXISTS FOR (x:OmittedPage) ON (x.site);
CREATE INDEX sitegrove_correction_site IF NOT EXISTS FOR (x:Correction) ON (x.site);
CREATE INDEX sitegrove_past_resource_site IF NOT EXISTS FOR (x:PastResource) ON (x.site);
CREATE INDEX sitegrove_past_resource_url IF NOT EXISTS FOR (x:PastResource) ON (x.url);
CREATE INDEX sitegrove_past_host_site IF NOT EXISTS FOR (x:PastHost) ON (x.site);
CREATE INDEX sitegrove_past_section_site IF NOT EXISTS FOR (x:PastSection) ON (x.site)
